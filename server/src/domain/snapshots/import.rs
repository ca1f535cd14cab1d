//! Makes a new company from a snapshot, whole or not at all.
//!
//! A first reading checks the archive and stores nothing. A second stores it in batches, between other companies'
//! writes. Until the last write gives it a log head and its people, the company takes no write and is in no list.

use std::{
    collections::{BTreeMap, HashMap},
    fs::File,
    io::Read,
};

use sha2::{Digest, Sha256};

use super::{
    Progress,
    archive::{self, Manifest, Part, Person, damaged, unreadable},
    arrival,
    renaming::Renaming,
    tables,
};
use crate::{
    data_dir::remove_folder,
    domain::{
        audit::chain::{Fault, Head, Verifier},
        companies::{self, Company},
        issues::search,
        people::accounts,
        prelude::*,
        runs,
    },
    error::ErrorKind,
    store::{Lease, Row, Store, Table, chain, is_published},
};

#[apply(view)]
pub struct SnapshotImport {
    /// It is paused, unless it was archived.
    pub company: Company,
    /// How many rows each table got.
    pub rows: BTreeMap<String, usize>,
    /// What stayed behind, and what to do about it.
    pub to_do: Vec<String>,
}

struct Import<'a> {
    store: &'a Store,
    /// Keeps the other servers from taking the company for one that a dead server has left.
    lease: Lease,
    manifest: Manifest,
    renaming: Renaming,
    company: CompanyId,
    /// The end of the log so far, chained anew from the old head.
    log: Head,
    memberships: Vec<membership::Model>,
    rows: BTreeMap<String, usize>,
}

pub async fn import(store: &Store, owner: UserId, file: &File, progress: &Progress) -> Result<SnapshotImport> {
    let (size, mut renaming) = (file.metadata()?.len(), Renaming::new()?);
    let manifest = check(file, &mut renaming, |at| progress.report("checking", at, size)).await?;
    renaming.owner = manifest.people.iter().find(|person| person.is_instance_owner).map(|old| (old.id, owner));
    let company = CompanyId(renaming.id(manifest.company_id.0));
    let log = Head { seq: 0, hash: manifest.log.hash.clone() };
    let lease = lease_on(store, company).await?.ok_or_else(|| Error::unavailable("the database cannot be reached"))?;
    let mut import = Import {
        store,
        lease: lease.clone(),
        manifest,
        renaming,
        company,
        log,
        memberships: Vec::new(),
        rows: BTreeMap::new(),
    };
    let stored = archive::read(file, async |part, at| {
        progress.report("storing", at, size)?;
        import.take(part).await
    });
    let outcome = match stored.await {
        Ok(()) => import.publish(owner).await,
        Err(error) => Err(error),
    };
    if outcome.is_err() {
        discard_unless_published(store, company).await?;
    }
    drop(lease);
    outcome
}

/// Removes what the imports of a server that died have left.
pub async fn discard_unfinished(store: &Store) -> Result<()> {
    let is_unfinished = Condition::all().add(is_published(company::Column::Id)).not();
    for company in store.db().column(company::Entity::find().filter(is_unfinished), company::Column::Id).await? {
        if let Some(_lease) = lease_on(store, company).await? {
            discard_unless_published(store, company).await?;
        }
    }
    Ok(())
}

async fn lease_on(store: &Store, company: CompanyId) -> Result<Option<Lease>> {
    store.db().cluster().lease(format!("import:{company}")).await
}

/// The files go first, so that a crash in between leaves the row that brings the server back here.
async fn discard_unless_published(store: &Store, company: CompanyId) -> Result<()> {
    // Asked in a write, which waits for a last write of the import that may still be committing.
    let published = company::Entity::find_by_id(company).filter(is_published(company::Column::Id));
    if store.write(Actor::System, CompanyId::INSTANCE, async move |tx| tx.exists(published).await).await? {
        return Ok(());
    }
    store.files.discard_company(company).await?;
    store.run_logs.remove_company(company).await?;
    // The object store does not see the draft of a file that was cut off.
    remove_folder(store.db().settings().data_dir.run_logs().join(company.to_string())).await?;
    let erase = async move |tx: &mut Tx| {
        tx.erase_log(company).await?;
        tx.execute(company::Entity::delete_many().filter(company::Column::Id.eq(company))).await.map(drop)
    };
    store.write(Actor::System, CompanyId::INSTANCE, erase).await
}

/// Reads the whole archive, verifies its log and its files, and learns its ids.
async fn check(file: &File, renaming: &mut Renaming, report: impl Fn(u64) -> Result<()>) -> Result<Manifest> {
    let (mut found, mut awaited) = (None, HashMap::new());
    let broken = |fault: Fault| damaged(format_args!("its activity log does not verify. {}", fault.message));
    archive::read(file, async |part, at| {
        match (part, &mut found) {
            (Part::Manifest(manifest), found) => {
                *found = Some((Verifier::starting_at(&manifest.log.origin_hash), manifest))
            }
            (Part::Rows(table, rows), Some((verifier, manifest))) => {
                let own = Value::from(manifest.company_id.to_string());
                for row in &rows {
                    if row.get("company_id").or(row.get("id")) != Some(&own) {
                        return Err(damaged(format_args!("a row of `{}` belongs to another company", table.name)));
                    }
                    renaming.learn(table, row);
                    if table.name == tables::LOG {
                        verifier.take(&table.decode(row)?).map_err(broken)?;
                    } else if table.name == "attachments" {
                        let attachment::Model { id, sha256, .. } = table.decode(row)?;
                        awaited.insert(id, sha256);
                    }
                }
            }
            (Part::Attachment(id, content), _) => {
                let (expected, mut digest) = (awaited.remove(&id), Sha256::new());
                chunks(content)
                    .take_while(|_| expected.is_some())
                    .try_for_each(|chunk| chunk.map(|chunk| digest.update(chunk)))?;
                if expected != Some(hex::encode(digest.finalize())) {
                    return Err(damaged(format_args!("the file of attachment {id} is not the one on record")));
                }
            }
            (Part::RunOutput(..) | Part::Rows(..), _) => {}
        }
        report(at)
    })
    .await?;
    let (verifier, manifest) = found.ok_or_else(|| damaged("it is empty"))?;
    verifier.finish(&Head { seq: manifest.log.seq, hash: manifest.log.hash.clone() }).map_err(broken)?;
    match awaited.keys().next() {
        Some(id) => Err(damaged(format_args!("the file of attachment {id} is missing"))),
        None => Ok(manifest),
    }
}

fn chunks(content: &mut dyn Read) -> impl Iterator<Item = Result<bytes::Bytes>> {
    std::iter::from_fn(move || {
        let mut chunk = Vec::new();
        let read = content.take(64 << 10).read_to_end(&mut chunk).map_err(unreadable);
        read.map(|length| (length > 0).then(|| chunk.into())).transpose()
    })
}

impl Import<'_> {
    async fn take(&mut self, part: Part<'_>) -> Result<()> {
        let is_founded = !self.rows.is_empty();
        match part {
            Part::Manifest(_) => Ok(()),
            Part::Rows(table, rows) if table.name == "companies" && !is_founded => self.found(table, rows).await,
            _ if !is_founded => Err(damaged("it does not begin with its company")),
            Part::Rows(table, rows) => self.store_rows(table, rows).await,
            Part::Attachment(id, content) => {
                let id = AttachmentId(self.renaming.id(id.0));
                self.store.files.put(self.company, id, futures_util::stream::iter(chunks(content))).await.map(drop)
            }
            Part::RunOutput(mut file, content) => {
                file.run = RunId(self.renaming.id(file.run.0));
                // A run may have started after the rows were read.
                if self.store.db().get_many::<run::Model>(self.company, vec![file.run]).await?.is_empty() {
                    return Ok(());
                }
                let mut output = Vec::new();
                content.read_to_end(&mut output).map_err(unreadable)?;
                self.store.run_logs.put_whole(self.company, file, output).await
            }
        }
    }

    /// Stores the company's own row, under an issue prefix that is free here.
    async fn found(&mut self, table: &Table, mut rows: Vec<Row>) -> Result<()> {
        let mut row = rows.pop().ok_or_else(|| damaged("it has no company"))?;
        self.renaming.apply(table, &mut row);
        let mut company: company::Model = table.decode(&row)?;
        let old = company.issue_prefix.clone();
        if old.is_empty() || !old.chars().all(|letter| letter.is_ascii_uppercase()) {
            return Err(damaged("its issue prefix is not made of capital letters"));
        }
        let lease = self.lease.clone();
        let insert = async move |tx: &mut Tx| {
            lease.confirm(tx).await?;
            company.issue_prefix = companies::free_prefix(tx, company.issue_prefix).await?;
            tx.insert(&company).await.map(|()| company.issue_prefix)
        };
        let new = self.store.write(Actor::System, CompanyId::INSTANCE, insert).await?;
        self.renaming.prefix = (new != old).then_some((old, new));
        self.rows.insert(table.name.to_owned(), 1);
        Ok(())
    }

    async fn store_rows(&mut self, table: &Table, mut rows: Vec<Row>) -> Result<()> {
        *self.rows.entry(table.name.to_owned()).or_default() += rows.len();
        for row in &mut rows {
            self.renaming.apply(table, row);
            arrival::prepare(self.store.db(), table, row)?;
            if table.name == tables::LOG {
                row.remove("erased_digest");
                self.log = Head { seq: self.log.seq + 1, hash: chain(&self.log.hash, &table.decode(row)?)? };
                row["hash"] = self.log.hash.as_str().into();
            }
        }
        if table.name == "memberships" {
            return rows
                .iter()
                .try_for_each(|row| table.decode(row).map(|membership| self.memberships.push(membership)));
        }
        let values = rows.iter().map(|row| table.values(row)).collect::<Result<_>>()?;
        let (company, name, table, lease) = (self.company, table.name, table.clone(), self.lease.clone());
        let insert = async move |tx: &mut Tx| {
            lease.confirm(tx).await?;
            tx.company_id = company;
            rows.iter().try_for_each(|row| search::index_row(tx, &table, row))?;
            arrival::count_again(tx, &table, &rows).await?;
            table.insert(tx, values).await
        };
        self.store.write(Actor::System, CompanyId::INSTANCE, insert).await.map_err(|error| match error.kind {
            ErrorKind::Internal => damaged(format_args!("the rows of `{name}` cannot be stored ({error})")),
            _ => error,
        })
    }

    async fn publish(self, owner: UserId) -> Result<SnapshotImport> {
        let Self { store, lease, manifest, company: id, log, memberships, rows, renaming } = self;
        let people: Vec<_> =
            manifest.people.into_iter().map(|person| Person { id: renaming.person(person.id), ..person }).collect();
        let from = Head { seq: manifest.log.seq, hash: manifest.log.hash };
        let details =
            json!({ "companyId": manifest.company_id, "head": from.to_string(), "exportedAt": manifest.exported_at });
        let publish = async move |tx: &mut Tx| {
            lease.confirm(tx).await?;
            let mut to_do = Vec::new();
            for person in &people {
                to_do.extend(accounts::adopt(tx, person.id, &person.name, person.email.as_deref()).await?);
            }
            tx.company_id = id;
            tx.insert(&activity_head::Model { company_id: id, seq: log.seq, hash: log.hash, origin_hash: from.hash })
                .await?;
            let is_known = |membership: &membership::Model| people.iter().any(|person| person.id == membership.user_id);
            if !memberships.iter().all(is_known)
                || !memberships.iter().any(|own| (own.user_id, own.role) == (owner, Role::Owner))
            {
                return Err(damaged("its members are not the people of its manifest"));
            }
            tx.insert_all(&memberships).await?;
            let company: company::Model = tx.load(id).await?;
            tx.record(Action::CompanySnapshotImported, &company, json!({ "from": details }))?;
            to_do.extend(tx.as_system(async |tx| settle_in(tx, &company).await).await?);
            Ok(SnapshotImport { company: companies::show(tx, tx.load(id).await?).await?, rows, to_do })
        };
        store.write(Actor::User(owner), CompanyId::INSTANCE, publish).await
    }
}

/// Stops the company, whose original may still be running, and says what it needs before it goes on.
async fn settle_in(tx: &mut Tx, company: &company::Model) -> Result<Vec<String>> {
    if company.status != CompanyStatus::Archived {
        companies::pause(tx, PauseReason::Imported).await?;
    }
    for run in tx.column(runs::in_phase(company.id, RunPhase::Executing), run::Column::Id).await? {
        runs::recover(tx, run).await?;
    }
    let mut to_do = arrival::what_is_lacking(tx).await?;
    to_do.push("Make agent keys and notifications again, if it had any. Then resume the company.".to_owned());
    Ok(to_do)
}
