//! The settings that all servers on one database share: the master key and the bucket.

use std::path::PathBuf;

use anyhow::{Context, bail};
use secrecy::SecretString;
use url::Url;

use super::Options;
use crate::data_dir::DataDir;

#[derive(Clone)]
pub enum MasterKey {
    Given(SecretString),
    File(PathBuf),
}

#[derive(Clone)]
pub struct Bucket {
    pub name: String,
    /// With no slash at either end.
    pub prefix: String,
    pub endpoint: Option<Url>,
    pub region: String,
    pub access_key_id: String,
    pub secret_access_key: SecretString,
}

impl MasterKey {
    pub(super) fn resolve(given: &Options, file: &Options, data_dir: &DataDir) -> anyhow::Result<Option<Self>> {
        for (layer, folder) in [(given, std::path::Path::new("")), (file, data_dir.root())] {
            match (filled(&layer.master_key), filled(&layer.master_key_file)) {
                (Some(_), Some(_)) => bail!("set master_key or master_key_file, not both"),
                (Some(key), None) => return Ok(Some(Self::Given(key.into()))),
                (None, Some(path)) => return Ok(Some(Self::File(std::path::absolute(folder.join(path))?))),
                (None, None) => {}
            }
        }
        Ok(None)
    }
}

impl Bucket {
    pub(super) fn resolve(given: &Options, file: &Options) -> anyhow::Result<Option<Self>> {
        let setting = |field: fn(&Options) -> &Option<String>| filled(field(given)).or_else(|| filled(field(file)));
        let endpoint = setting(|layer| &layer.s3_endpoint);
        let Some(url) = setting(|layer| &layer.storage_url) else {
            return if endpoint.is_some() {
                bail!("s3_endpoint needs storage_url, like s3://holdco")
            } else {
                Ok(None)
            };
        };
        let place = url.strip_prefix("s3://").map(|rest| rest.split_once('/').unwrap_or((rest, "")));
        let is_name =
            |name: &str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "-._".contains(c));
        let (name, prefix) = place
            .filter(|(name, _)| is_name(name))
            .context("storage_url must be like s3://BUCKET or s3://BUCKET/PREFIX")?;
        let endpoint = endpoint.map(|url| {
            let parsed = Url::parse(&url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
            parsed.context("s3_endpoint must be like https://s3.example.com")
        });
        let keys = setting(|layer| &layer.s3_access_key_id).zip(setting(|layer| &layer.s3_secret_access_key));
        let (access_key_id, secret) = keys.context("storage_url needs s3_access_key_id and s3_secret_access_key")?;
        Ok(Some(Self {
            name: name.to_owned(),
            prefix: prefix.trim_matches('/').to_owned(),
            endpoint: endpoint.transpose()?,
            region: setting(|layer| &layer.s3_region).unwrap_or_else(|| "us-east-1".to_owned()),
            access_key_id,
            secret_access_key: secret.into(),
        }))
    }

    pub fn url(&self) -> String {
        format!("s3://{}/{}", self.name, self.prefix).trim_end_matches('/').to_owned()
    }
}

/// A value that was pasted or read from a secret's file often ends in a line break.
fn filled(value: &Option<String>) -> Option<String> {
    value.as_deref().map(str::trim).filter(|text| !text.is_empty()).map(str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bucket(settings: &str) -> Result<(String, String), String> {
        let bucket = Bucket::resolve(&Options::default(), &toml::from_str(settings).unwrap());
        bucket
            .map(|bucket| bucket.map(|bucket| (bucket.url(), bucket.prefix)).unwrap())
            .map_err(|error| error.to_string())
    }

    #[test]
    fn a_bucket_has_one_url_however_it_is_written_and_always_its_own_keys() {
        let with_keys = |more: &str| bucket(&format!("s3_access_key_id = 'a'\ns3_secret_access_key = 'b'\n{more}"));
        assert_eq!(with_keys("storage_url = 's3://files/'"), Ok(("s3://files".into(), "".into())));
        assert_eq!(with_keys("storage_url = ' s3://files/a/b/'"), Ok(("s3://files/a/b".into(), "a/b".into())));
        for (settings, named) in [
            ("storage_url = 'https://files'", "storage_url must"),
            ("storage_url = 's3://key:secret@files'", "storage_url must"),
            ("storage_url = 's3://files'\ns3_endpoint = 'localhost:9000'", "s3_endpoint must"),
            ("s3_endpoint = 'http://localhost:9000'", "needs storage_url"),
        ] {
            assert!(with_keys(settings).unwrap_err().contains(named), "{settings}");
        }
        assert!(bucket("storage_url = 's3://files'").unwrap_err().contains("s3_access_key_id"));
    }
}
