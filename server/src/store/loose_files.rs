//! A stored file has either a row that owns it or a row in `loose_files`, so a crash at any moment loses track of none.
//!
//! Only files with such a row are removed. Nothing lists the store, so the work does not grow with history, and a
//! database that was restored leaves alone the files that it has never heard of.

use std::time::Duration;

use bytes::Bytes;
use futures_util::Stream;
use holdco_entities::{
    AttachmentId, CompanyId,
    loose_file::{Column, Entity, Model},
};
use sea_orm::{ColumnTrait, Condition, EntityTrait, QueryFilter, sea_query::Expr};

use super::{Actor, Store, Tx, tx::ROWS_PER_INSERT};
use crate::error::{Error, Result};

/// After this, a live server is taken to have dropped the request.
const LONGEST_UPLOAD: Duration = Duration::from_hours(24);

impl Store {
    /// Stores a file for a later write to [claim](Tx::claim_file). Returns its size and SHA-256.
    pub async fn put_file(
        &self,
        company_id: CompanyId,
        id: AttachmentId,
        content: impl Stream<Item = Result<Bytes>>,
    ) -> Result<(i64, String)> {
        let file = Model { id, company_id, server_id: Some(self.db.cluster().id), created_at: self.db.now() };
        self.write(Actor::System, CompanyId::INSTANCE, async move |tx| tx.insert(&file).await).await?;
        let stored = self.files.put(company_id, id, content).await;
        if stored.is_err() {
            self.discard_files(vec![id]).await;
        } else if !self.db.exists(Entity::find().filter(awaits_claim(id))).await? {
            // It was given up before it was there to be removed.
            self.files.discard(company_id, id).await;
            return Err(given_up());
        }
        stored
    }

    /// Removes those of the files that no row owns. A failure is only logged, since a later sweep makes up for it.
    pub async fn discard_files(&self, ids: Vec<AttachmentId>) {
        for ids in ids.chunks(ROWS_PER_INSERT) {
            if let Err(error) = self.discard_where(Condition::all().add(Column::Id.is_in(ids.to_vec()))).await {
                tracing::warn!(%error, "cannot discard files");
            }
        }
    }

    async fn discard_where(&self, chosen: Condition) -> Result<()> {
        // A claim whose answer was lost may still be committing. On SQLite none is, and a full disk takes no write.
        if self.db.cluster().is_shared() {
            self.give_up(chosen.clone()).await?;
        }
        self.remove_where(chosen).await
    }

    /// Removes the files of uploads that were cut off, and those that were released and are still there.
    pub async fn sweep_files(&self) -> Result<()> {
        let is_going_on = Condition::all()
            .add(self.db.cluster().is_alive(Column::ServerId))
            .add(Column::CreatedAt.gt(self.db.now() - LONGEST_UPLOAD));
        self.give_up(is_going_on.not()).await?;
        self.remove_where(Condition::all().add(Column::ServerId.is_null())).await
    }

    /// Once this has committed, no write can claim them.
    async fn give_up(&self, chosen: Condition) -> Result<()> {
        let chosen = Condition::all().add(chosen).add(Column::ServerId.is_not_null());
        if self.db.exists(Entity::find().filter(chosen.clone())).await? {
            let update = Entity::update_many().filter(chosen).col_expr(Column::ServerId, Expr::cust("NULL"));
            self.write(Actor::System, CompanyId::INSTANCE, async move |tx| tx.execute(update).await).await?;
        }
        Ok(())
    }

    /// The files go first, so that a crash in between leaves their rows.
    async fn remove_where(&self, chosen: Condition) -> Result<()> {
        let files = self.db.all(Entity::find().filter(chosen)).await?;
        for files in files.chunks(ROWS_PER_INSERT) {
            let mut gone = Vec::new();
            for file in files {
                if self.files.discard(file.company_id, file.id).await {
                    gone.push(file.id);
                }
            }
            let forget = Entity::delete_many().filter(Column::Id.is_in(gone));
            self.write(Actor::System, CompanyId::INSTANCE, async move |tx| tx.execute(forget).await).await?;
        }
        Ok(())
    }
}

impl Tx {
    /// For the write that makes a row own a file from [`Store::put_file`].
    pub async fn claim_file(&self, id: AttachmentId) -> Result<()> {
        let claimed = self.execute(Entity::delete_many().filter(awaits_claim(id))).await?;
        if claimed > 0 { Ok(()) } else { Err(given_up()) }
    }

    /// For the write after which no row owns these files. [`Store::discard_files`] then removes them at once.
    pub async fn release_files(&self, ids: &[AttachmentId]) -> Result<()> {
        let (company_id, created_at) = (self.company_id, self.now);
        let files: Vec<_> = ids.iter().map(|&id| Model { id, company_id, server_id: None, created_at }).collect();
        self.insert_all(&files).await
    }
}

fn awaits_claim(id: AttachmentId) -> Condition {
    Condition::all().add(Column::Id.eq(id)).add(Column::ServerId.is_not_null())
}

fn given_up() -> Error {
    Error::unavailable("the upload took more than a day, or its server was cut off from the database")
}
