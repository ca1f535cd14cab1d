//! Checking the log's hash chain.

use std::{collections::BTreeMap, fmt, str::FromStr};

use holdco_entities::activity::{Column, Model};

use super::erasure::Erasure;
use crate::{
    domain::{activity, prelude::*},
    error::ErrorKind,
    store::{chain, digest_of_details},
};

const ROWS_PER_READ: u64 = 500;

#[apply(filter)]
pub struct VerificationOptions {
    /// The `head` of an earlier check. It shows a log that was cut short, or rewritten with new hashes.
    pub head: Option<String>,
}

#[apply(view)]
pub struct Verification {
    /// How many rows were found to be sound.
    pub rows: i64,
    /// With no fault, `seq:hash` of the last row. Keep it somewhere else.
    pub head: Option<String>,
    /// The first one.
    pub fault: Option<Fault>,
}

#[apply(view)]
#[derive(Debug)]
pub struct Fault {
    pub seq: i64,
    pub kind: FaultKind,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum FaultKind {
    Altered,
    Missing,
    Reordered,
    /// The chain holds, but it is not the one that the given head belongs to.
    Rewritten,
}

impl FaultKind {
    fn at(self, seq: i64) -> Fault {
        let message = match self {
            Self::Altered => format!("Row {seq} has been altered."),
            Self::Missing => format!("Row {seq} is missing."),
            Self::Reordered => format!("Row {seq} has been moved to a later place."),
            Self::Rewritten => format!("Row {seq} does not have the kept hash: it, or a row before it, was rewritten."),
        };
        Fault { seq, kind: self, message }
    }
}

/// A place in a log, and the hash that vouches for all up to there.
#[derive(Clone, PartialEq)]
pub struct Head {
    pub seq: i64,
    pub hash: String,
}

impl fmt::Display for Head {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}:{}", self.seq, self.hash)
    }
}

impl FromStr for Head {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parts = text.trim().split_once(':').and_then(|(seq, hash)| Some((seq.parse().ok()?, hash)));
        let parts = parts.filter(|(seq, hash)| *seq > 0 && hex::decode(hash).is_ok_and(|hash| hash.len() == 32));
        let (seq, hash) = parts.ok_or_else(|| Error::invalid("head", "must be a number, a colon and 64 hex digits"))?;
        Ok(Self { seq, hash: hash.to_lowercase() })
    }
}

/// Follows a log from its first row to its last.
pub struct Verifier {
    pub reached: Head,
    /// The rows that claim an erasure which the log has not yet shown, with the digest of what they say now.
    unaccounted: BTreeMap<i64, String>,
}

impl Verifier {
    pub fn starting_at(origin_hash: &str) -> Self {
        Self { reached: Head { seq: 0, hash: origin_hash.to_owned() }, unaccounted: BTreeMap::new() }
    }

    pub fn take(&mut self, row: &Model) -> Result<(), Fault> {
        let seq = self.reached.seq + 1;
        if row.seq != seq {
            return Err(FaultKind::Missing.at(seq));
        }
        if !self.is_followed_by(row) {
            return Err(FaultKind::Altered.at(seq));
        }
        if row.erased_digest.is_some() {
            self.unaccounted.insert(seq, digest_of_details(row));
        } else if row.action == Action::CompanyTextErased {
            let erasure =
                row.details.as_ref().and_then(|details| serde_json::from_str::<Erasure>(details.0.get()).ok());
            let digests = erasure.map(|erasure| erasure.digests).unwrap_or_default();
            self.unaccounted.retain(|seq, digest| digests.get(seq) != Some(digest));
        }
        self.reached = Head { seq, hash: row.hash.clone() };
        Ok(())
    }

    /// Checks that the log was to end here.
    pub fn finish(&self, end: &Head) -> Result<(), Fault> {
        match self.unaccounted.first_key_value() {
            Some((seq, _)) => Err(FaultKind::Altered.at(*seq)),
            None if self.reached.seq < end.seq => Err(FaultKind::Missing.at(self.reached.seq + 1)),
            None if self.reached != *end => Err(FaultKind::Altered.at(self.reached.seq.min(end.seq + 1))),
            None => Ok(()),
        }
    }

    fn is_followed_by(&self, row: &Model) -> bool {
        chain(&self.reached.hash, row).is_ok_and(|hash| hash == row.hash)
    }
}

pub async fn verify(db: &Db, company: CompanyId, options: VerificationOptions) -> Result<Verification> {
    let kept = options.head.as_deref().map(Head::from_str).transpose()?;
    let db = db.frozen().await?;
    let stored = activity::head(&db, company).await?;
    let mut verifier = Verifier::starting_at(&stored.origin_hash);
    let end = Head { seq: stored.seq, hash: stored.hash };
    let fault = match walk(&db, company, &mut verifier, kept.as_ref()).await? {
        Some(fault) if is_further_on(&db, company, &verifier, &fault).await? => {
            Some(FaultKind::Reordered.at(fault.seq))
        }
        Some(fault) => Some(fault),
        None => verifier
            .finish(&end)
            .err()
            .or_else(|| kept.is_some_and(|kept| kept.seq > end.seq).then(|| FaultKind::Missing.at(end.seq + 1))),
    };
    let rows = fault.as_ref().map_or(end.seq, |fault| fault.seq - 1);
    Ok(Verification { rows, head: fault.is_none().then(|| end.to_string()), fault })
}

async fn walk(db: &Db, company: CompanyId, verifier: &mut Verifier, kept: Option<&Head>) -> Result<Option<Fault>> {
    let mut limit = ROWS_PER_READ;
    loop {
        let rows = match activity::after(db, company, verifier.reached.seq, limit).await {
            Ok(rows) if rows.is_empty() => return Ok(None),
            Ok(rows) => rows,
            Err(error) if error.kind != ErrorKind::Internal => return Err(error),
            // One of these rows can no longer be read. Going on one by one finds it.
            Err(_) if limit > 1 => {
                limit = 1;
                continue;
            }
            Err(_) => {
                let seq = verifier.reached.seq + 1;
                let is_there = db.exists(activity::of(company).filter(Column::Seq.eq(seq))).await?;
                return Ok(Some(if is_there { FaultKind::Altered } else { FaultKind::Missing }.at(seq)));
            }
        };
        for row in rows {
            if let Err(fault) = verifier.take(&row) {
                return Ok(Some(fault));
            }
            if kept.is_some_and(|kept| kept.seq == row.seq && kept.hash != row.hash) {
                return Ok(Some(FaultKind::Rewritten.at(row.seq)));
            }
        }
        tokio::task::yield_now().await;
    }
}

/// Whether the row that belongs where the fault is stands later in the log.
async fn is_further_on(db: &Db, company: CompanyId, verifier: &Verifier, fault: &Fault) -> Result<bool> {
    let mut passed = fault.seq;
    loop {
        let rows = activity::after(db, company, passed, ROWS_PER_READ).await.unwrap_or_default();
        let Some(last) = rows.last() else { return Ok(false) };
        passed = last.seq;
        if rows
            .into_iter()
            .any(|row| fault.kind != FaultKind::Rewritten && verifier.is_followed_by(&Model { seq: fault.seq, ..row }))
        {
            return Ok(true);
        }
        tokio::task::yield_now().await;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fuzzing;

    #[test]
    fn fuzz_a_head_that_is_accepted_reads_back_the_same() {
        fuzzing::check(fuzzing::mutated(&format!("12:{}", "aB".repeat(32)), ":|-|+|0|F|ab"), |text| {
            let Ok(head) = text.parse::<Head>() else { return };
            assert!(head.seq > 0 && head.hash.len() == 64);
            assert!(head.to_string().parse::<Head>().unwrap() == head);
        });
    }
}
