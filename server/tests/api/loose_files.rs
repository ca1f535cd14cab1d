//! Stored files that no record owns. `trials/crashes.py` looks for them after real kills.

use std::fs;

use bytes::Bytes;
use futures_util::{StreamExt, stream};
use holdco::store::{Actor, Tx};
use holdco_entities::{AttachmentId, CompanyId};

use crate::harness::*;

fn stored(acme: &Company) -> Vec<String> {
    let files = files_under(&acme.world.data_dir().join("private/attachments"));
    let mut names: Vec<_> = files.iter().map(|file| file.file_name().unwrap().display().to_string()).collect();
    names.sort();
    names
}

/// As far as an upload gets before the write that puts it on record.
async fn upload_unclaimed(acme: &Company) -> AttachmentId {
    let (id, content) = (AttachmentId::generate(), stream::iter([Ok(Bytes::from_static(b"Text"))]));
    acme.world.app().await.store.put_file(acme.id.parse().unwrap(), id, content).await.unwrap();
    id
}

/// Stops in the middle of a large file, with no chance to clean up.
async fn upload_half(acme: &Company) {
    let (app, id) = (acme.world.app().await, AttachmentId::generate());
    let content = stream::iter([Ok(Bytes::from(vec![0_u8; 6 << 20]))]).chain(stream::pending());
    let mut upload = Box::pin(app.store.put_file(acme.id.parse().unwrap(), id, content));
    let begun = eventually("the upload to begin", async || {
        stored(acme).into_iter().find(|name| name.starts_with(&id.to_string())).ok_or("no file")
    });
    tokio::select! {
        _ = &mut upload => panic!("the upload ended"),
        _ = begun => {}
    }
    std::mem::forget(upload);
}

#[apply(on_both_databases)]
async fn the_next_server_removes_cut_off_uploads_and_no_other_file(acme: Company) {
    let issue = acme.issue(json!({})).await;
    acme.attach(&acme, &issue["id"], "a.txt", "text/plain", "Kept.").await.ok();
    // What a database that was restored from an older dump has never heard of.
    let folder = acme.world.data_dir().join("private/attachments").join(&acme.id);
    fs::write(folder.join(AttachmentId::generate().to_string()), "Newer.").unwrap();
    let kept = stored(&acme);

    upload_unclaimed(&acme).await;
    upload_half(&acme).await;
    acme.world.tidy().await;
    assert_eq!(stored(&acme).len(), 4, "a live server's uploads may be going on");

    acme.world.restart().await;
    eventually("the uploads to go", async || Some(stored(&acme)).filter(|names| *names != kept).map_or(Ok(()), Err))
        .await;
}

#[apply(on_both_databases)]
async fn an_upload_that_was_given_up_cannot_be_claimed(acme: Company) {
    let (company, id): (CompanyId, _) = (acme.id.parse().unwrap(), upload_unclaimed(&acme).await);
    acme.world.clock.advance(DAY + MINUTE);
    acme.world.tidy().await;
    assert_eq!(stored(&acme), [] as [String; 0]);
    let claim = async move |tx: &mut Tx| tx.claim_file(id).await;
    let claimed = acme.world.app().await.store.write(Actor::System, company, claim).await;
    assert_eq!(claimed.unwrap_err().code, "unavailable");
}

#[apply(on_both_databases)]
async fn a_file_whose_record_was_deleted_just_before_a_crash_is_removed(acme: Company) {
    let issue = acme.issue(json!({})).await;
    let attached = acme.attach(&acme, &issue["id"], "a.txt", "text/plain", "Gone.").await.ok();
    let (company, id): (CompanyId, AttachmentId) = (acme.id.parse().unwrap(), text(&attached["id"]).parse().unwrap());
    let delete = async move |tx: &mut Tx| holdco::domain::issues::attachments::delete(tx, id).await;
    acme.world.app().await.store.write(Actor::System, company, delete).await.unwrap();
    acme.world.tidy().await;
    assert_eq!(stored(&acme), [] as [String; 0]);
}
