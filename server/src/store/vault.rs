//! Encryption at rest, under the master key in the data folder.

use std::{fs, io, path::Path};

use anyhow::Context;
use chacha20poly1305::{
    XChaCha20Poly1305, XNonce,
    aead::{Aead, Generate, KeyInit},
};
use hmac::{Hmac, Mac};
use holdco_entities::Sealed;
use serde::{Serialize, de::DeserializeOwned};
use sha2::Sha256;

use crate::{
    data_dir::write_private,
    error::{Error, Result},
};

const NONCE_BYTES: usize = 24;

pub struct Vault {
    master: Hmac<Sha256>,
    cipher: XChaCha20Poly1305,
}

impl Vault {
    /// Reads the key, or makes one on the first start.
    pub(super) fn open(path: &Path) -> anyhow::Result<Self> {
        let mut key = [0; 32];
        match fs::read_to_string(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                getrandom::fill(&mut key)?;
                write_private(path, hex::encode(key).as_bytes())?;
            }
            text => hex::decode_to_slice(text?.trim(), &mut key)
                .with_context(|| format!("{} must hold 64 hex digits", path.display()))?,
        }
        let master = Hmac::<Sha256>::new_from_slice(&key)?;
        let cipher = XChaCha20Poly1305::new(&master.clone().chain_update("encryption").finalize().into_bytes());
        Ok(Self { master, cipher })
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
                let problem = "This server's master.key is not the one that encrypted the value. Restore that file.";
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
