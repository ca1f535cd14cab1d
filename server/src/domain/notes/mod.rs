//! Shared notes: the discoveries and traps that work on a project turns up, kept for later runs.

pub mod relevance;

mod masking;
mod reading;

use holdco_entities::project_note::{Column, Entity, Model};
use sha2::{Digest, Sha256};

use super::{issues::comments, prelude::*, runs};
use crate::store::fold;

const MOST_FROM_A_FILE: usize = 100;

#[apply(input)]
pub struct NewNote {
    pub body: NoteBody,
    /// The default is `discovery`.
    pub kind: Option<NoteKind>,
    /// The issue on which it was learnt. The default is the calling run's.
    pub issue_id: Option<IssueId>,
}

#[apply(fields)]
pub struct NoteFields {
    pub body: Option<NoteBody>,
    pub kind: Option<NoteKind>,
}

pub fn of(company: CompanyId, project: ProjectId) -> Select<Entity> {
    Entity::find().filter(Column::CompanyId.eq(company)).filter(Column::ProjectId.eq(project))
}

/// Returns the note that the project has already, if one says the same.
pub async fn add(tx: &mut Tx, project_id: ProjectId, new: NewNote) -> Result<Model> {
    let project: project::Model = tx.load(project_id).await?;
    let issue = match (new.issue_id, tx.actor.run_id()) {
        (None, Some(run)) => runs::issues_of(tx, &tx.load(run).await?).await?.pop(),
        (named, _) => tx.require::<issue::Model>("issueId", named).await?,
    };
    let body = masking::Masker::load(tx, &project).await?.mask(&new.body);
    record(tx, project_id, issue.map(|issue| issue.id), new.kind.unwrap_or(NoteKind::Discovery), body).await
}

pub async fn update(tx: &mut Tx, id: NoteId, fields: NoteFields) -> Result<Model> {
    let before: Model = tx.load(id).await?;
    let mut after = before.clone();
    if let Some(body) = fields.body {
        after.body = masking::Masker::load(tx, &tx.load(before.project_id).await?).await?.mask(&body);
    }
    set(&mut after.kind, fields.kind);
    tx.change(Action::NoteUpdated, &before, &mut after).await?;
    Ok(after)
}

pub async fn delete(tx: &mut Tx, id: NoteId) -> Result<Model> {
    let note: Model = tx.load(id).await?;
    tx.remove(Action::NoteDeleted, &note).await?;
    Ok(note)
}

pub async fn delete_all(tx: &Tx, project: ProjectId) -> Result<()> {
    let notes = Entity::delete_many().filter(Column::CompanyId.eq(tx.company_id));
    tx.execute(notes.filter(Column::ProjectId.eq(project))).await.map(drop)
}

/// Records what a run left in its notes file, in its agent's name, or says on the issue why that cannot be done.
pub async fn collect(tx: &mut Tx, run: &run::Model, file: NotesFile) -> Result<()> {
    if file == NotesFile::Absent {
        return Ok(());
    }
    let Some(issue) = tx.get_many::<issue::Model>(tx.company_id, Vec::from_iter(run.issue_id)).await?.pop() else {
        return Ok(());
    };
    let problem = match (file, tx.require::<project::Model>("projectId", issue.project_id).await?) {
        (NotesFile::Read(text), Some(project)) => {
            let author = Actor::Agent { id: run.agent_id, company_id: run.company_id, run_id: Some(run.id) };
            match tx.as_actor(author, async |tx| record_file(tx, &project, issue.id, &text).await).await? {
                left_over if left_over.is_empty() => return Ok(()),
                left_over => format!("has more than {MOST_FROM_A_FILE} notes. These are not recorded:\n\n{left_over}"),
            }
        }
        (NotesFile::Refused(cause), _) => {
            let cause: String = cause.chars().filter(|character| !character.is_control()).take(300).collect();
            format!("was not read: {cause}.")
        }
        (NotesFile::Read(text), None) if !text.trim().is_empty() => {
            format!("was not recorded, since the issue has no project. It said:\n\n{}", quoted(&text))
        }
        _ => return Ok(()),
    };
    comments::post_notice(tx, &issue, format!("The notes file `{NOTES_FILE}` {problem}")).await.map(drop)
}

/// Returns the notes that were too many, quoted.
async fn record_file(tx: &mut Tx, project: &project::Model, issue: IssueId, text: &str) -> Result<String> {
    let text = masking::Masker::load(tx, project).await?.mask(text);
    let mut notes = reading::notes_in(&text).into_iter();
    for (kind, body) in notes.by_ref().take(MOST_FROM_A_FILE) {
        record(tx, project.id, Some(issue), kind, body).await?;
    }
    Ok(notes.map(|(_, body)| quoted(&body)).collect())
}

fn quoted(text: &str) -> String {
    format!("> {}\n\n", text.trim().replace('\0', "\u{fffd}").replace('\n', "\n> "))
}

async fn record(
    tx: &mut Tx,
    project_id: ProjectId,
    issue_id: Option<IssueId>,
    kind: NoteKind,
    body: String,
) -> Result<Model> {
    let body = body.trim().to_owned();
    let fingerprint = fingerprint(&body);
    if let Some(known) = tx.one(of(tx.company_id, project_id).filter(Column::Fingerprint.eq(fingerprint))).await? {
        return Ok(known);
    }
    let note = Model {
        id: NoteId::generate(),
        company_id: tx.company_id,
        project_id,
        kind,
        body,
        issue_id,
        author_agent_id: tx.actor.agent_id(),
        author_user_id: tx.actor.user_id(),
        created_by_run_id: tx.actor.run_id(),
        fingerprint,
        created_at: tx.now,
        updated_at: tx.now,
    };
    tx.create(Action::NoteCreated, &note).await?;
    Ok(note)
}

/// Case, spacing and a final full stop make no difference. It has 48 bits, so that any JSON reader keeps it whole.
fn fingerprint(body: &str) -> i64 {
    let words = fold(body).split_whitespace().collect::<Vec<_>>().join(" ");
    let digest = Sha256::digest(words.trim_end_matches('.'));
    digest.iter().take(6).fold(0, |number, byte| (number << 8) | i64::from(*byte))
}
