use bytes::Bytes;

use super::{agents::change, prelude::*};
use crate::{
    domain::{
        agents::Agent,
        skills::{
            self, FileChoice, Skill, SkillFile, attaching,
            editing::{self, SkillFiles},
            importing::{self, ArchiveOptions, ImportedSkill, SkillImport, SkillRefresh},
        },
    },
    file_tree::MOST_ARCHIVE_BYTES,
    http::call::Call,
};

routes! { "Skills":
    /// List a company's skills, with the bundled ones first
    GET "/companies/{companyId}/skills" Member => list_skills;
    /// Write a skill
    POST "/companies/{companyId}/skills" Board => create_skill;
    /// Import every skill in a folder on the server, or in a git repository
    ///
    /// All are imported, or none. The files stay as they are until a refresh.
    POST "/companies/{companyId}/skill-imports" Board => import_skills;
    /// Import every skill in a zip or tar.gz of up to 32 MiB, sent as the body
    POST "/companies/{companyId}/skill-imports/archive" Board => import_skill_archive;
    /// Get a skill by its name
    GET "/companies/{companyId}/skills/{key}" Member => get_skill;
    /// Read one of a skill's files
    ///
    /// An agent may read the bundled skills and those that it has.
    GET "/companies/{companyId}/skills/{key}/file" Member => get_skill_file;
    /// Write or remove some of a skill's files
    PATCH "/companies/{companyId}/skills/{key}" Board => update_skill;
    /// Read a skill again from its folder or repository
    POST "/companies/{companyId}/skills/{key}/refresh" Board => refresh_skill;
    /// Delete a skill, and take it from every agent
    DELETE "/companies/{companyId}/skills/{key}" Board => delete_skill;
    /// List the skills that an agent has
    GET "/agents/{agentId}/skills" Member => list_agent_skills;
    /// Give an agent a skill, from its next run on
    PUT "/agents/{agentId}/skills/{key}" Board => attach_skill;
    /// Take a skill from an agent
    DELETE "/agents/{agentId}/skills/{key}" Board => detach_skill;
}

pub struct Archive(pub Bytes);

impl Input for Archive {
    const IS_UPLOAD: bool = true;

    async fn take(call: &mut Call) -> Result<Self> {
        let payload = call.take_payload()?;
        let bytes = payload.to_bytes_limited(MOST_ARCHIVE_BYTES).await;
        let bytes = bytes.map_err(|_| Error::too_large("An archive", MOST_ARCHIVE_BYTES))?;
        bytes.map(Self).map_err(|error| Error::invalid("body", error))
    }

    fn describe(operation: &mut Operation) {
        let content = json!({ "application/octet-stream": { "schema": { "type": "string", "format": "binary" } } });
        operation.fields["requestBody"] = json!({ "required": true, "content": content });
    }
}

async fn list_skills(caller: Caller, InCompany(company): InCompany) -> Result<Vec<Skill>> {
    skills::list(caller.db(), company).await
}

async fn create_skill(
    creator: Creator,
    InCompany(company): InCompany,
    Body(files): Body<SkillFiles>,
) -> Result<Created<Skill>> {
    creator.create(company, async |tx| editing::create(tx, files).await).await
}

async fn import_skills(
    caller: Caller,
    InCompany(company): InCompany,
    Body(import): Body<SkillImport>,
) -> Result<Vec<ImportedSkill>> {
    let found = importing::find(&import).await?;
    caller.write(company, async move |tx| importing::keep_all(tx, found, import.replace == Some(true)).await).await
}

async fn import_skill_archive(
    caller: Caller,
    InCompany(company): InCompany,
    Query(options): Query<ArchiveOptions>,
    Archive(archive): Archive,
) -> Result<Vec<ImportedSkill>> {
    let found = importing::find_in_archive(archive, &options).await?;
    caller.write(company, async move |tx| importing::keep_all(tx, found, options.replace == Some(true)).await).await
}

async fn get_skill(caller: Caller, InCompany(company): InCompany, Path(name): Path<String>) -> Result<Json<Skill>> {
    skills::get(caller.db(), company, &name).await.map(Json)
}

async fn get_skill_file(
    caller: Caller,
    InCompany(company): InCompany,
    Path(name): Path<String>,
    Query(choice): Query<FileChoice>,
) -> Result<Json<SkillFile>> {
    skills::read(caller.db(), caller.actor, company, &name, choice).await.map(Json)
}

async fn update_skill(
    caller: Caller,
    InCompany(company): InCompany,
    Path(name): Path<String>,
    Body(files): Body<SkillFiles>,
) -> Result<Json<Skill>> {
    caller.write(company, async move |tx| editing::update(tx, &name, files).await).await.map(Json)
}

async fn refresh_skill(
    caller: Caller,
    InCompany(company): InCompany,
    Path(name): Path<String>,
    Body(options): Body<SkillRefresh>,
) -> Result<Json<ImportedSkill>> {
    let found = importing::find_again(caller.db(), company, &name).await?;
    caller.write(company, async move |tx| importing::refresh(tx, &name, found, options).await).await.map(Json)
}

async fn delete_skill(caller: Caller, InCompany(company): InCompany, Path(name): Path<String>) -> Result<Json<Done>> {
    caller.write(company, async move |tx| editing::delete(tx, &name).await).await.map(|()| DONE)
}

async fn list_agent_skills(caller: Caller, Found(agent): Found<agent::Model>) -> Result<Vec<Skill>> {
    skills::named(caller.db(), agent.company_id, &agent.skills).await
}

async fn attach_skill(
    caller: Caller,
    Found(agent): Found<agent::Model>,
    Path(name): Path<String>,
) -> Result<Json<Agent>> {
    change(&caller, &agent, async |tx, id| attaching::attach(tx, id, name).await).await
}

async fn detach_skill(
    caller: Caller,
    Found(agent): Found<agent::Model>,
    Path(name): Path<String>,
) -> Result<Json<Agent>> {
    change(&caller, &agent, async move |tx, id| attaching::detach(tx, id, &name).await).await
}
