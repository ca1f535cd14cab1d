//! The secret part of a destination, which is stored encrypted.

use std::time::Duration;

use holdco_adapters::outbound;
use serde::Deserialize;

use super::{mail::Relay, payloads};
use crate::domain::{prelude::*, standard_webhooks};

/// How long a replaced secret still signs, so that the receiver can change over.
const OVERLAP: Duration = Duration::from_hours(24);

#[derive(Default, Serialize, Deserialize)]
pub struct Connection {
    pub url: String,
    pub username: Option<String>,
    pub password: Option<String>,
    pub signing_secret: Option<String>,
    old_secret: Option<(String, Timestamp)>,
}

impl Connection {
    pub fn new(kind: DestinationKind) -> Result<Self> {
        let signing_secret = (kind == DestinationKind::Webhook).then(standard_webhooks::new_secret).transpose()?;
        Ok(Self { signing_secret, ..Self::default() })
    }

    pub fn of(db: &Db, destination: &destination::Model) -> Result<Self> {
        db.vault().unseal(&destination.sealed_connection)
    }

    pub fn change(
        &mut self,
        kind: DestinationKind,
        url: Option<SecretValue>,
        username: Option<Option<Name>>,
        password: Option<Option<SecretValue>>,
    ) -> Result<()> {
        if let Some(url) = url {
            // Otherwise a password could be read by sending it to another server.
            (self.url, self.username, self.password) = (url.trim().to_owned(), None, None);
        }
        set_or_clear(&mut self.username, username);
        set_or_clear(&mut self.password, password);
        if kind == DestinationKind::Email {
            return Relay::of(self).map(drop);
        }
        let url = outbound::parse(&self.url).map_err(|problem| Error::invalid("url", problem))?;
        if kind == DestinationKind::Ntfy {
            payloads::ntfy_topic(&url)?;
        }
        if self.bearer_token().is_some_and(|token| !token.bytes().all(|byte| byte.is_ascii_graphic())) {
            return Err(Error::invalid(
                "password",
                "is a bearer token without `username`, and must be ASCII with no spaces",
            ));
        }
        Ok(())
    }

    pub fn bearer_token(&self) -> Option<&str> {
        self.password.as_deref().filter(|_| self.username.is_none()).map(str::trim)
    }

    pub fn rotate_secret(&mut self, now: Timestamp) -> Result<()> {
        let old = self.signing_secret.take();
        let old = old.ok_or_else(|| Error::broken_rule("not_signed", "Only a `webhook` has a signing secret."))?;
        self.old_secret = Some((old, now + OVERLAP));
        self.signing_secret = Some(standard_webhooks::new_secret()?);
        Ok(())
    }

    pub fn signing_secrets(&self, now: Timestamp) -> Vec<&String> {
        let old = self.old_secret.as_ref().filter(|(_, end)| now < *end).map(|(secret, _)| secret);
        self.signing_secret.iter().chain(old).collect()
    }

    /// Takes out what a certificate error or a mail server's reply may repeat. Some services put the key in the host name.
    pub fn mask(&self, text: &str) -> String {
        let url = url::Url::parse(&self.url).ok();
        let host = url.as_ref().and_then(url::Url::host_str);
        let secrets = [self.password.as_deref(), self.username.as_deref(), host].into_iter().flatten();
        secrets.fold(text.to_owned(), |text, secret| text.replace(secret, "***"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal(kind: DestinationKind, url: &str) -> Option<String> {
        let changed = Connection::default().change(kind, Some(SecretValue(url.into())), None, None);
        changed.err().map(|error| error.message)
    }

    #[test]
    fn every_kind_refuses_link_local_addresses() {
        use DestinationKind::{Discord, Email, Ntfy, Slack, Webhook};
        for (kind, scheme, path) in [
            (Webhook, "http", ""),
            (Slack, "https", ""),
            (Discord, "https", ""),
            (Ntfy, "http", "/topic"),
            (Email, "smtp", ""),
        ] {
            for host in ["169.254.0.7", "0xa9fe0007", "[fe80::1]", "[::ffff:169.254.0.7]", "metadata.google.internal"] {
                let refusal = refusal(kind, &format!("{scheme}://{host}{path}"));
                assert!(refusal.is_some_and(|text| text.contains("link-local")), "{kind} {host}");
            }
            assert_eq!(refusal(kind, &format!(" {scheme}://10.0.0.7{path}\n")), None, "{kind}");
        }
    }

    #[test]
    fn an_error_loses_the_host_and_the_password() {
        let url = "https://key123.example.com/hook".into();
        let connection = Connection { url, password: Some("hunter2".into()), ..Connection::default() };
        assert_eq!(connection.mask("not valid for key123.example.com: hunter2"), "not valid for ***: ***");
    }
}
