//! Encryption at rest, under the master key.

use std::{fs, path::Path};

use anyhow::Context;
use chacha20poly1305::{
    XChaCha20Poly1305, XNonce,
    aead::{Aead, Generate, KeyInit},
};
use hmac::{Hmac, Mac};
use holdco_entities::Sealed;
use secrecy::{ExposeSecret, SecretString};
use serde::{Serialize, de::DeserializeOwned};
use sha2::Sha256;

use crate::{
    data_dir::write_private,
    error::{Error, Result},
    settings::{MasterKey, Settings},
};

const NONCE_BYTES: usize = 24;

pub struct Vault {
    master: Hmac<Sha256>,
    cipher: XChaCha20Poly1305,
    /// A key that has just been made, and is in no file yet.
    new_key: Option<SecretString>,
}

impl Vault {
    /// With the key that the settings name. The first start makes one, which [`Vault::keep`] must store.
    pub(super) fn of(settings: &Settings) -> anyhow::Result<Self> {
        if settings.master_key.is_none() && !settings.data_dir.master_key().try_exists()? {
            let mut key = [0; 32];
            getrandom::fill(&mut key)?;
            let key = hex::encode(key);
            let vault = Self::with_key(&key, "the new key")?;
            return Ok(Self { new_key: Some(key.into()), ..vault });
        }
        Self::existing(settings)
    }

    pub(super) fn existing(settings: &Settings) -> anyhow::Result<Self> {
        match &settings.master_key {
            Some(MasterKey::Given(key)) => Self::with_key(key.expose_secret(), "master_key"),
            Some(MasterKey::File(path)) => Self::read(path),
            None => Self::read(&settings.data_dir.master_key()),
        }
    }

    pub(super) fn read(path: &Path) -> anyhow::Result<Self> {
        let text =
            fs::read_to_string(path).with_context(|| format!("cannot read the master key {}", path.display()))?;
        Self::with_key(&text, &path.display().to_string())
    }

    fn with_key(text: &str, source: &str) -> anyhow::Result<Self> {
        let mut key = [0; 32];
        // The cause is left out, because it quotes the key.
        let decoded = hex::decode_to_slice(text.trim_start_matches('\u{feff}').trim(), &mut key).ok();
        decoded.with_context(|| format!("{source} must hold 64 hex digits, as `openssl rand -hex 32` makes"))?;
        let master = Hmac::<Sha256>::new_from_slice(&key)?;
        let cipher = XChaCha20Poly1305::new(&master.clone().chain_update("encryption").finalize().into_bytes());
        Ok(Self { master, cipher, new_key: None })
    }

    /// Stores a new key. That waits until the database has accepted it, so a refused server leaves no wrong key behind.
    pub(super) fn keep(&self, settings: &Settings) -> anyhow::Result<()> {
        let Some(key) = &self.new_key else { return Ok(()) };
        Ok(write_private(&settings.data_dir.master_key(), key.expose_secret().as_bytes())?)
    }

    pub fn seal(&self, value: &impl Serialize) -> Result<Sealed> {
        let nonce = XNonce::generate();
        let encrypted = self.cipher.encrypt(&nonce, serde_json::to_vec(value)?.as_slice()).map_err(Error::internal)?;
        Ok(Sealed([nonce.as_slice(), &encrypted].concat()))
    }

    pub fn unseal<T: DeserializeOwned>(&self, sealed: &Sealed) -> Result<T> {
        let plain = sealed
            .0
            .split_first_chunk::<NONCE_BYTES>()
            .and_then(|(nonce, encrypted)| self.cipher.decrypt(nonce.into(), encrypted).ok())
            .ok_or_else(|| {
                let problem = "This server's master key is not the one that encrypted the value. Restore master.key.";
                Error::conflict("wrong_master_key", problem)
            })?;
        Ok(serde_json::from_slice(&plain)?)
    }

    /// Tells whether two keys are the same, and nothing else about them.
    pub fn fingerprint(&self) -> String {
        self.derive("fingerprint")
    }

    /// A stable secret for one purpose, which tells nothing about the master key.
    pub fn derive(&self, purpose: &str) -> String {
        hex::encode(self.master.clone().chain_update("derived:").chain_update(purpose).finalize().into_bytes())
    }
}
