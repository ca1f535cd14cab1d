//! Turns a company's records into a package's files. They hold no id, so equal companies give equal files.

mod agents;
mod credentials;
mod issues;
mod work;
mod writer;

use std::collections::{BTreeMap, HashMap};

use uuid::Uuid;

use self::writer::Writer;
use super::{
    COMPANY_FILE, Manifest, PackageFile, Parts, SCHEMA_VERSION, SIDECAR, THE_BOARD, reading, select_files, show_files,
};
use crate::{
    domain::{budgets, companies, prelude::*, secrets, url_keys},
    file_tree::{Files, to_zip},
    store::Store,
};

#[apply(input)]
#[derive(Default)]
pub struct ExportRequest {
    pub include: Option<Parts>,
    /// Only these agents, by id or name. Like the next four, it includes its part unless it is empty.
    pub agents: Option<Vec<String>>,
    /// Only these skills, by name. Without `include.skills`, the default is those that the agents have.
    pub skills: Option<Vec<String>>,
    /// Only these projects, by id or name.
    pub projects: Option<Vec<String>>,
    /// Only these issues, by id or identifier, and these routines, by id.
    pub issues: Option<Vec<String>>,
    /// Only the issues and routines of these projects.
    pub project_issues: Option<Vec<String>>,
    /// Only these files.
    pub selected_files: Option<Vec<String>>,
    /// Skills always leave whole, so this changes nothing.
    pub expand_referenced_skills: Option<bool>,
    /// Holdco has no such order, so this changes nothing.
    #[schema(value_type = Option<HashMap<String, Value>>)]
    pub sidebar_order: Option<Object>,
}

pub struct Export {
    /// The name of the package's folder.
    pub root_path: String,
    files: Files,
    manifest: Manifest,
    warnings: Vec<String>,
}

#[apply(view)]
pub struct ExportedPackage {
    pub root_path: String,
    pub manifest: Manifest,
    pub files: BTreeMap<String, PackageFile>,
    pub file_inventory: Vec<ExportedFile>,
    pub counts: ExportCounts,
    /// What was left out or masked.
    pub warnings: Vec<String>,
    pub paperclip_extension_path: &'static str,
}

#[apply(view)]
pub struct ExportedFile {
    pub path: String,
    pub kind: &'static str,
}

#[apply(view)]
pub struct ExportCounts {
    pub files: usize,
    pub agents: usize,
    pub skills: usize,
    pub projects: usize,
    /// With the routines.
    pub issues: usize,
}

/// What an export of everything would lose.
#[apply(view)]
pub struct ExportFidelity {
    pub schema: &'static str,
    pub company_id: CompanyId,
    pub counts: ExportCounts,
    pub warnings: Vec<FidelityWarning>,
    pub generated_at: Timestamp,
}

#[apply(view)]
pub struct FidelityWarning {
    pub code: &'static str,
    pub severity: &'static str,
    pub message: String,
}

/// An export under way.
struct Job<'a> {
    store: &'a Store,
    db: &'a Db,
    company: CompanyId,
    request: &'a ExportRequest,
    out: Writer,
    /// Of every record that is in the package.
    slugs: HashMap<Uuid, String>,
    policies: Vec<policy::Model>,
    secrets: Vec<secret::Model>,
}

impl Job<'_> {
    fn slug(&self, id: Option<impl Into<Uuid>>) -> Option<&String> {
        self.slugs.get(&id?.into())
    }

    fn slugs<Id: Copy + Into<Uuid>>(&self, ids: &[Id]) -> Vec<&String> {
        ids.iter().filter_map(|id| self.slug(Some(*id))).collect()
    }

    /// An empty list exempts work from review, so it stands only for an empty team.
    fn reviewers(&self, team: Option<&Team>) -> Option<Vec<&str>> {
        let agents = self.slugs(&team?.agent_ids).into_iter().map(String::as_str);
        let names: Vec<_> = agents.chain((!team?.user_ids.is_empty()).then_some(THE_BOARD)).collect();
        (names.is_empty() == team?.is_empty()).then_some(names)
    }

    fn name(&mut self, section: &str, id: impl Into<Uuid>, name: &str) -> String {
        let slug = self.out.slug(section, name);
        self.slugs.insert(id.into(), slug.clone());
        slug
    }

    /// Adds the scope's budgets to `entry`: the monthly one as Paperclip reads it, and any others in a list.
    fn with_budgets(&self, scope: impl Into<Uuid>, mut entry: Value) -> Value {
        let (scope, mut others) = (scope.into(), Vec::new());
        for policy in self.policies.iter().filter(|policy| policy.scope_id == scope) {
            let amount = budgets::to_amount(policy.metric, policy.amount_micros);
            let metric = Some(policy.metric).filter(|metric| *metric != BudgetMetric::BilledCents);
            let is_monthly = metric.is_none() && policy.window_kind == BudgetWindow::CalendarMonthUtc;
            if is_monthly {
                entry["budgetMonthlyCents"] = amount.into();
            }
            if !is_monthly || !policy.hard_stop_enabled || policy.warn_percent != budgets::USUAL_WARN_PERCENT {
                let policy::Model { window_kind, window_hours, warn_percent, hard_stop_enabled, .. } = *policy;
                others.push(json!({
                    "amount": amount, "metric": metric, "windowKind": window_kind, "windowHours": window_hours,
                    "warnPercent": warn_percent, "hardStopEnabled": hard_stop_enabled,
                }));
            }
        }
        entry["budgets"] = others.into();
        entry
    }
}

impl Export {
    pub async fn of(store: &Store, company: CompanyId, request: &ExportRequest) -> Result<Self> {
        let db = store.db();
        let mut job = Job {
            store,
            db,
            company,
            request,
            out: Writer::new(credentials::known(db, company).await?),
            slugs: HashMap::new(),
            policies: db
                .all(budgets::of(company).order_by_asc(policy::Column::WindowKind).order_by_asc(policy::Column::Metric))
                .await?,
            secrets: db.all(secrets::of(company)).await?,
        };
        let parts = request.include.unwrap_or_default();
        let agents = agents::write_all(&mut job, parts).await?;
        let goals = if parts.company { work::write_goals(&mut job).await? } else { Vec::new() };
        let projects = work::write_projects(&mut job, parts).await?;
        issues::write_all(&mut job, parts, &projects).await?;
        let project_ids: Vec<_> = projects.iter().map(|project| project.id).collect();
        job.out.set("sidebar", json!({ "agents": job.slugs(&agents), "projects": job.slugs(&project_ids) }));
        let root_path = write_company(&mut job, parts, goals).await?;

        let (mut files, warnings) = job.out.finish();
        select_files(&mut files, request.selected_files.as_deref());
        // Reading it back gives a manifest that holds nothing but what the files do.
        let read = move || reading::read(&files).map(|(manifest, _)| Self { root_path, files, manifest, warnings });
        tokio::task::spawn_blocking(read).await?
    }

    pub fn counts(&self) -> ExportCounts {
        let Manifest { agents, skills, projects, issues, .. } = &self.manifest;
        ExportCounts {
            files: self.files.len(),
            agents: agents.len(),
            skills: skills.len(),
            projects: projects.len(),
            issues: issues.len(),
        }
    }

    pub fn show(self) -> ExportedPackage {
        let kind = |path: &str| match path.split('/').next().unwrap_or_default() {
            COMPANY_FILE => "company",
            SIDECAR => "extension",
            "agents" => "agent",
            "skills" => "skill",
            "projects" => "project",
            "tasks" => "issue",
            _ => "other",
        };
        ExportedPackage {
            counts: self.counts(),
            file_inventory: self
                .files
                .keys()
                .map(|path| ExportedFile { path: path.clone(), kind: kind(path) })
                .collect(),
            files: show_files(&self.files),
            root_path: self.root_path,
            manifest: self.manifest,
            warnings: self.warnings,
            paperclip_extension_path: SIDECAR,
        }
    }

    pub fn zip(&self) -> Result<Vec<u8>> {
        to_zip(&self.root_path, &self.files)
    }
}

pub async fn put_on_record(tx: &mut Tx, counts: Value) -> Result<()> {
    let company: company::Model = tx.load(tx.company_id).await?;
    tx.record(Action::CompanyExported, &company, counts)
}

pub async fn fidelity(store: &Store, company: CompanyId) -> Result<ExportFidelity> {
    let include = Parts { company: true, agents: true, projects: true, issues: true, skills: true };
    let export = Export::of(store, company, &ExportRequest { include: Some(include), ..Default::default() }).await?;
    let history = "A package has no people, secret values, costs, runs, approvals, revisions or activity.".to_owned();
    let counts = export.counts();
    let found =
        export.warnings.into_iter().map(|message| FidelityWarning { code: "left_out", severity: "warning", message });
    Ok(ExportFidelity {
        schema: "paperclip-export-fidelity-v1",
        company_id: company,
        counts,
        warnings: found
            .chain([FidelityWarning { code: "history_left_out", severity: "info", message: history }])
            .collect(),
        generated_at: store.db().now(),
    })
}

/// Returns the company's slug.
async fn write_company(job: &mut Job<'_>, parts: Parts, goals: Vec<String>) -> Result<String> {
    let company: company::Model = job.db.get(job.company, job.company).await?;
    let slug = job.out.slug("company", &company.name);
    let description = company.description.filter(|_| parts.company);
    let front_matter = json!({ "schema": "agentcompanies/v1", "name": company.name, "slug": slug, "description": description, "goals": goals });
    job.out.document(COMPANY_FILE.into(), front_matter, None);
    job.out.set("schema", "paperclip/v1".into());
    job.out.set("schemaVersion", SCHEMA_VERSION.into());
    if parts.company {
        let rules = json!({
            "requireBoardApprovalForNewAgents": company.require_board_approval_for_new_agents,
            "workingHours": company.working_hours,
        });
        let mut rules = job.with_budgets(company.id, rules);
        if rules["budgetMonthlyCents"].is_null() {
            rules["budgetMonthlyCents"] = companies::DEFAULT_BUDGET.0.into();
            job.out.warnings.push("A package cannot lift the monthly budget, so this one has the usual one.".into());
        }
        job.out.set("company", rules);
    }
    if company.logo_asset_id.is_some() {
        job.out.warnings.push("The logo is left out.".into());
    }
    Ok(slug)
}

/// The records that `wanted` names by id or name; with no names, all or none.
fn chosen<M: Owned<Id: Into<Uuid>>>(
    mut records: Vec<M>,
    is_included: bool,
    wanted: Option<&[String]>,
    name_of: fn(&M) -> &str,
) -> Result<Vec<M>> {
    let Some(wanted) = wanted.filter(|wanted| !wanted.is_empty()) else {
        return Ok(if is_included { records } else { Vec::new() });
    };
    let is = |record: &M, name: &String| {
        name.parse::<Uuid>().is_ok_and(|id| id == record.id().into())
            || url_keys::of(name) == url_keys::of(name_of(record))
    };
    if let Some(unknown) = wanted.iter().find(|name| !records.iter().any(|record| is(record, name))) {
        return Err(Error::not_found(M::NOUN, unknown));
    }
    records.retain(|record| wanted.iter().any(|name| is(record, name)));
    Ok(records)
}
