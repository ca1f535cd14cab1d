//! Writes a company's snapshot.

use std::{fs::File, io::Write};

use futures_util::TryStreamExt;

use super::{
    Progress,
    archive::{LogEnds, Manifest, Person, Writer},
    tables,
};
use crate::{
    domain::{activity, people, prelude::*},
    store::{ColumnKind, Row, Store},
};

/// Returns `file`, written and rewound.
pub async fn export(store: &Store, company: CompanyId, file: File, progress: &Progress) -> Result<File> {
    let db = store.db().frozen().await?;
    let mut archive = Writer::start(file, &manifest(&db, company).await?)?;
    let (tables, mut total, mut done) = (tables::carried(), 0, 0);
    for table in &tables {
        total += table.count(&db, company).await?;
    }
    for table in &tables {
        let is_secret =
            |&&(name, kind): &&_| kind == ColumnKind::Bytes && !tables::PLAIN_BYTES.contains(&(table.name, name));
        let secrets: Vec<_> = table.columns.iter().filter(is_secret).map(|(name, _)| *name).collect();
        let mut write = |mut row: Row| {
            row.retain(|column, value| !value.is_null() && !secrets.contains(&column.as_str()));
            done += 1;
            progress.report("packing", done, total)?;
            archive.row(table, &row)
        };
        table.for_each(&db, company, &[], &mut write).await?;
        archive.end_rows(table)?;
    }
    let attachments = attachment::Entity::find().filter(attachment::Column::CompanyId.eq(company)).select_only();
    let attachments: Vec<(AttachmentId, i64)> =
        db.rows(attachments.columns([attachment::Column::Id, attachment::Column::ByteSize])).await?;
    drop(db);

    for (id, size) in attachments {
        let gone = |error| Error::unavailable(format_args!("the attachment {id} cannot be read ({error})"));
        let mut content = store.files.get(company, id).await.map_err(gone)?;
        let (output, mut written) = (archive.attachment(id, size as u64)?, 0);
        while let Some(chunk) = content.try_next().await? {
            written += chunk.len() as i64;
            output.write_all(&chunk)?;
        }
        if written != size {
            return Err(Error::internal(format!("the file of attachment {id} has {written} bytes, not {size}")));
        }
        archive.end_entry(size as u64)?;
        progress.report("packing", done, total)?;
    }
    for file in store.run_logs.files(company).await? {
        if let Some(content) = store.run_logs.read_whole(company, file).await? {
            archive.run_output(file, &content)?;
        }
        progress.report("packing", done, total)?;
    }
    archive.finish()
}

async fn manifest(db: &Db, company: CompanyId) -> Result<Manifest> {
    let activity_head::Model { origin_hash, seq, hash, .. } = activity::head(db, company).await?;
    let person = |people::Member { user_id, name, email, is_instance_owner, .. }| Person {
        id: user_id,
        name,
        email,
        is_instance_owner,
    };
    Ok(Manifest {
        exported_at: db.now(),
        company_id: company,
        issue_prefix: db.get::<company::Model>(company, company).await?.issue_prefix,
        log: LogEnds { origin_hash, seq, hash },
        people: people::list(db, Actor::System, company).await?.into_iter().map(person).collect(),
    })
}
