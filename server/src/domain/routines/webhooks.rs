//! Deliveries to a routine's webhook: who sent them, whether they came before, and how many may come.

use std::time::Duration;

use bytes::Bytes;
use hmac::{Hmac, KeyInit, Mac};
use holdco_entities::{routine_delivery_key as delivery_key, routine_trigger::Model};
use serde_json::value::RawValue;
use sha2::{Digest, Sha256};

use super::{
    firing::{self, Firing},
    triggers,
};
use crate::{
    domain::{idempotency::Creation, identity, prelude::*, standard_webhooks},
    error::ErrorKind,
};

const MOST_IN_A_MINUTE: i64 = 60;

pub struct Delivery {
    /// With names in lower case.
    pub headers: Vec<(String, String)>,
    /// The `token` of the query string.
    pub token: Option<String>,
    pub body: Bytes,
}

/// A delivery whose sender knows the secret.
pub struct Authentic {
    trigger: Model,
    payload: Option<RawJson>,
    /// Tells a replay, whatever has been done to the headers that are not signed.
    signed_key: Option<Vec<u8>>,
    /// Tells a retry that the sender has signed afresh.
    sender_key: Option<Vec<u8>>,
}

#[apply(view)]
pub struct SecretMaterial {
    pub webhook_url: String,
    pub webhook_secret: String,
}

#[apply(view)]
pub struct TriggerWithSecret {
    pub trigger: Model,
    /// For a webhook. It is shown only this once.
    pub secret_material: Option<SecretMaterial>,
}

pub fn reveal(db: &Db, public_url: &str, trigger: Model) -> Result<TriggerWithSecret> {
    let secret_material = triggers::secret(db, &trigger)?.map(|webhook_secret| {
        let mut webhook_url = format!("{public_url}/api/routine-triggers/public/{}/fire", trigger.id);
        if trigger.signing_mode == Some(SigningMode::None) {
            webhook_url.push_str("?token=");
            webhook_url.extend(url::form_urlencoded::byte_serialize(webhook_secret.as_bytes()));
        }
        SecretMaterial { webhook_url, webhook_secret }
    });
    Ok(TriggerWithSecret { trigger, secret_material })
}

pub async fn find(db: &Db, id: TriggerId) -> Result<Model> {
    let found = db.find::<Model>(id).await?.filter(|trigger| trigger.kind == TriggerKind::Webhook);
    found.ok_or_else(|| Error::not_found("webhook", id))
}

/// Only reads, so that a stranger's requests never reach the write path.
pub fn authenticate(db: &Db, trigger: Model, delivery: &Delivery) -> Result<Authentic> {
    let secret = triggers::secret(db, &trigger)?.ok_or_else(wrong_secret)?;
    let signed = delivery.check_signature(&trigger, &secret, db.now())?;
    let sender = ["idempotency-key", "x-github-delivery"].into_iter().find_map(|name| delivery.header(name).ok());
    Ok(Authentic {
        trigger,
        payload: delivery.payload()?,
        signed_key: signed.map(|signed| Sha256::new_with_prefix("signed ").chain_update(signed).finalize().to_vec()),
        sender_key: sender.map(|key| Sha256::new_with_prefix("sender ").chain_update(key).finalize().to_vec()),
    })
}

pub async fn receive(tx: &mut Tx, delivery: Authentic) -> Result<Creation<routine_run::Model>> {
    let Authentic { trigger: checked, payload, signed_key, sender_key } = delivery;
    let trigger: Model = tx.load(checked.id).await?;
    if trigger.sealed_secret != checked.sealed_secret {
        return Err(wrong_secret());
    }
    let (company_id, trigger_id) = (trigger.company_id, trigger.id);
    let row = |key_hash, run_id| delivery_key::Model { company_id, trigger_id, key_hash, run_id };
    let replayed = earlier_run(tx, &trigger, &signed_key).await?;
    if let Some(id) = replayed.or(earlier_run(tx, &trigger, &sender_key).await?) {
        if let Some(key) = signed_key.filter(|_| replayed.is_none()) {
            tx.insert(&row(key, id)).await?;
        }
        return Ok(Creation::Repeated(json!(tx.load::<routine_run::Model>(id).await?)));
    }

    let routine: routine::Model = tx.load(trigger.routine_id).await?;
    if routine.status != RoutineStatus::Active {
        return Err(firing::not_active(&routine));
    }
    triggers::require_enabled(&trigger)?;
    let lately = routine_run::Column::TriggeredAt.between(tx.now - Duration::from_secs(60), tx.now);
    let recent = routine_run::Entity::find().filter(routine_run::Column::TriggerId.eq(trigger_id)).filter(lately);
    if tx.count(recent).await? >= MOST_IN_A_MINUTE {
        let problem = format!("A webhook takes at most {MOST_IN_A_MINUTE} deliveries a minute. Send it again later.");
        return Err(Error::new(ErrorKind::TooManyAttempts, "rate_limited", problem));
    }
    let firing = Firing { payload, ..Firing::new(RoutineSource::Webhook) };
    let run = firing::fire(tx, routine.id, Some(trigger_id), firing).await?;
    let keys: Vec<_> = [signed_key, sender_key].into_iter().flatten().map(|key| row(key, run.id)).collect();
    tx.insert_all(&keys).await?;
    Ok(Creation::New(run))
}

async fn earlier_run(db: &Db, trigger: &Model, key: &Option<Vec<u8>>) -> Result<Option<RoutineRunId>> {
    let Some(key) = key.clone() else { return Ok(None) };
    let known = db.one(delivery_key::Entity::find_by_id((trigger.company_id, trigger.id, key))).await?;
    Ok(known.map(|known| known.run_id))
}

impl Delivery {
    /// Returns what the signature vouches for and no other delivery has, if there is a signature.
    fn check_signature(&self, trigger: &Model, secret: &str, now: Timestamp) -> Result<Option<Vec<u8>>> {
        // Hashes are compared, so the time that this takes says nothing about the secret.
        let is_secret = |token: &str| identity::hash(token.trim()) == identity::hash(secret);
        let (is_right, signed) = match trigger.signing_mode.unwrap_or(SigningMode::Bearer) {
            SigningMode::Bearer => {
                let given = self.header("authorization")?.split_once(' ');
                (given.is_some_and(|(scheme, token)| scheme.eq_ignore_ascii_case("bearer") && is_secret(token)), None)
            }
            SigningMode::None => (self.token.as_deref().is_some_and(is_secret), None),
            SigningMode::GithubHmac => {
                (is_hex_signature(self.header("x-hub-signature-256")?, secret, &self.body)?, Some(self.body.to_vec()))
            }
            SigningMode::HmacSha256 => {
                self.recent_time("x-paperclip-timestamp", trigger, now)?;
                let signed = [self.header("x-paperclip-timestamp")?.as_bytes(), b".", &self.body[..]].concat();
                (is_hex_signature(self.header("x-paperclip-signature")?, secret, &signed)?, Some(signed))
            }
            SigningMode::StandardWebhooks => {
                let (id, time) = (self.header("webhook-id")?, self.recent_time("webhook-timestamp", trigger, now)?);
                let is_right =
                    standard_webhooks::verify(secret, id, time, &self.body, self.header("webhook-signature")?)?;
                (is_right, Some(id.as_bytes().to_vec()))
            }
        };
        if is_right { Ok(signed) } else { Err(wrong_secret()) }
    }

    fn header(&self, name: &str) -> Result<&str> {
        let found = self.headers.iter().find(|(known, value)| known == name && !value.is_empty());
        let missing = || Error::unauthenticated(format!("This webhook needs the header `{name}`."));
        found.map(|(_, value)| value.as_str()).ok_or_else(missing)
    }

    fn recent_time(&self, header: &str, trigger: &Model, now: Timestamp) -> Result<i64> {
        let window = trigger.replay_window_sec.unwrap_or_default();
        let is_recent = |seconds: &i64| seconds.abs_diff(now.millis() / 1000) <= window.unsigned_abs();
        self.header(header)?.parse().ok().filter(is_recent).ok_or_else(|| {
            let problem = format!("`{header}` must be in Unix seconds, and within {window} s of the server's time.");
            Error::new(ErrorKind::Unauthenticated, "outside_replay_window", problem)
        })
    }

    /// Kept as it was sent, so that long numbers and the order of keys stay.
    fn payload(&self) -> Result<Option<RawJson>> {
        let text =
            str::from_utf8(&self.body).map_err(|error| Error::invalid("body", format!("must be UTF-8: {error}")))?;
        let text = text.trim_start_matches('\u{feff}').trim();
        let json = (!text.is_empty()).then(|| RawValue::from_string(text.to_owned())).transpose();
        Ok(json.map_err(|error| Error::invalid("body", format!("must be JSON: {error}")))?.map(RawJson))
    }
}

fn is_hex_signature(signature: &str, secret: &str, signed: &[u8]) -> Result<bool> {
    let mac = Hmac::<Sha256>::new_from_slice(secret.as_bytes()).map_err(Error::internal)?.chain_update(signed);
    Ok(hex::decode(signature.trim_start_matches("sha256=")).is_ok_and(|given| mac.verify_slice(&given).is_ok()))
}

fn wrong_secret() -> Error {
    Error::unauthenticated("The token or signature is not this webhook's. Check its secret and its signingMode.")
}
