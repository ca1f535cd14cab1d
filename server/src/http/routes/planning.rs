use holdco_entities::project_note::Model as ProjectNote;

use super::prelude::*;
use crate::domain::{
    issues::{self, Issue},
    notes::{self, NewNote, NoteFields, relevance},
    plans::{self, NewPlan, PlanRequest},
    ready_queue,
};

routes! { "Plans and notes":
    /// Have a planner study a project and propose issues for a goal
    POST "/companies/{companyId}/plans" Teammate => request_plan;
    /// List the first 500 issues that a project's workers can pull, the next one first
    GET "/projects/{projectId}/ready-queue" Member => list_ready_queue;
    /// List a project's notes, newest first
    GET "/projects/{projectId}/notes" Member => list_notes;
    /// Record a discovery or a trap for later work on a project
    ///
    /// If the project has a note that says the same, that one is returned.
    POST "/projects/{projectId}/notes" Member => add_note;
    /// List the notes that a run on an issue is told, the most relevant first
    GET "/issues/{issueId}/notes" Member => list_issue_notes;
    /// Get a note
    GET "/notes/{noteId}" Member => get_note;
    /// Change a note
    PATCH "/notes/{noteId}" Board => update_note;
    /// Delete a note
    DELETE "/notes/{noteId}" Board => delete_note;
}

impl Parameter for NoteId {
    const NAME: &'static str = "noteId";
}

impl Addressed for ProjectNote {}

async fn request_plan(
    creator: Creator,
    InCompany(company): InCompany,
    Body(new): Body<NewPlan>,
) -> Result<Created<PlanRequest>> {
    creator.create(company, async |tx| plans::request(tx, new).await).await
}

async fn list_ready_queue(caller: Caller, Found(project): Found<project::Model>) -> Result<Vec<Issue>> {
    issues::show_all(caller.db(), project.company_id, ready_queue::head(caller.db(), &project).await?).await
}

async fn list_notes(
    caller: Caller,
    Found(project): Found<project::Model>,
    Query(paging): Query<Paging>,
) -> Result<Page<ProjectNote>> {
    paging.newest_first(caller.db(), notes::of(project.company_id, project.id)).await
}

async fn add_note(
    creator: Creator,
    Found(project): Found<project::Model>,
    Body(new): Body<NewNote>,
) -> Result<Created<ProjectNote>> {
    creator.create(project.company_id, async move |tx| notes::add(tx, project.id, new).await).await
}

async fn list_issue_notes(caller: Caller, Found(issue): Found<issue::Model>) -> Result<Vec<ProjectNote>> {
    relevance::for_issue(caller.db(), &issue).await
}

async fn get_note(Found(note): Found<ProjectNote>) -> Result<Json<ProjectNote>> {
    Ok(Json(note))
}

async fn update_note(
    caller: Caller,
    Found(note): Found<ProjectNote>,
    patch: Patch<NoteFields>,
) -> Result<Json<ProjectNote>> {
    let fields = patch.of(async { Ok(&note) }).await?;
    caller.write(note.company_id, async move |tx| notes::update(tx, note.id, fields).await).await.map(Json)
}

async fn delete_note(caller: Caller, Found(note): Found<ProjectNote>) -> Result<Json<ProjectNote>> {
    caller.write(note.company_id, async move |tx| notes::delete(tx, note.id).await).await.map(Json)
}
