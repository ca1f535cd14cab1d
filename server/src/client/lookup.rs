//! The kinds of record that can be given by a name in place of an id.

use serde_json::Value;

use super::{
    api::plain,
    failure::{Kind, Result},
};
use crate::store::fold;

const MOST_SUGGESTED: usize = 20;

#[derive(PartialEq)]
pub struct Lookup {
    pub noun: &'static str,
    /// What paths call its id.
    pub parameter: &'static str,
    /// The path below which one is read.
    pub home: Option<&'static str>,
    /// The path of the list to search. With none, the server takes whatever names one.
    pub list: Option<&'static str>,
    /// The fields of that list that name one.
    pub names: &'static [&'static str],
}

pub const COMPANY: Lookup = Lookup::new("company", "companyId").listed("/companies", &["name", "issuePrefix"]);
pub const ISSUE: Lookup = Lookup::new("issue", "issueId").at("/issues");
pub const RUN: Lookup = Lookup::new("run", "runId").at("/heartbeat-runs");
pub const APPROVAL: Lookup = Lookup::new("approval", "approvalId").at("/approvals");
pub const AGENT: Lookup =
    Lookup::new("agent", "agentId").at("/agents").listed("/companies/{companyId}/agent-names", &["name", "urlKey"]);
pub const PROJECT: Lookup =
    Lookup::new("project", "projectId").at("/projects").listed("/companies/{companyId}/projects", &["name", "urlKey"]);
pub const GOAL: Lookup = Lookup::new("goal", "goalId").at("/goals").listed("/companies/{companyId}/goals", &["title"]);
pub const MILESTONE: Lookup =
    Lookup::new("milestone", "milestoneId").at("/milestones").listed("/companies/{companyId}/milestones", &["name"]);
pub const DESTINATION: Lookup = Lookup::new("destination", "destinationId")
    .at("/destinations")
    .listed("/companies/{companyId}/destinations", &["name"]);
pub const LABEL: Lookup = Lookup::new("label", "labelId").listed("/companies/{companyId}/labels", &["name"]);
pub const ROUTINE: Lookup =
    Lookup::new("routine", "routineId").at("/routines").listed("/companies/{companyId}/routines", &["title"]);
pub const SQUAD: Lookup =
    Lookup::new("squad", "squadId").at("/squads").listed("/companies/{companyId}/squads", &["name", "urlKey"]);
pub const RUNNER: Lookup =
    Lookup::new("runner", "runnerId").at("/runners").listed("/companies/{companyId}/runners", &["name"]);
pub const SECRET: Lookup = Lookup::new("secret", "secretId").listed("/companies/{companyId}/secrets", &["name", "key"]);
pub const PERSON: Lookup = Lookup::new("person", "userId").listed("/companies/{companyId}/members", &["name", "email"]);

/// Those whose names the MCP tools take.
pub const ALL: [&Lookup; 14] = [
    &COMPANY,
    &ISSUE,
    &RUN,
    &APPROVAL,
    &AGENT,
    &PROJECT,
    &GOAL,
    &MILESTONE,
    &LABEL,
    &DESTINATION,
    &ROUTINE,
    &RUNNER,
    &SECRET,
    &SQUAD,
];

impl Lookup {
    pub const fn new(noun: &'static str, parameter: &'static str) -> Self {
        Self { noun, parameter, home: None, list: None, names: &[] }
    }

    pub const fn at(self, home: &'static str) -> Self {
        Self { home: Some(home), ..self }
    }

    pub const fn listed(self, list: &'static str, names: &'static [&'static str]) -> Self {
        Self { list: Some(list), names, ..self }
    }

    /// The id of the one row that has this name, in any case. A part of a name is never enough.
    pub fn pick(&self, rows: &[Value], name: &str) -> Result<String> {
        let (noun, wanted) = (self.noun, fold(name));
        let is_named = |row: &&Value| self.names.iter().any(|field| fold(&plain(&row[field])) == wanted);
        match rows.iter().filter(is_named).collect::<Vec<_>>()[..] {
            [row] => Ok(plain(&row["id"])),
            [] => Err(Kind::NotFound.because(format!("There is no {noun} `{name}`. {}", self.choices(rows)))),
            ref several => {
                let ids = several.iter().map(|row| plain(&row["id"])).collect::<Vec<_>>().join(", ");
                Err(Kind::Invalid.because(format!("More than one {noun} is named `{name}`. Give an id: {ids}.")))
            }
        }
    }

    pub fn choices(&self, rows: &[Value]) -> String {
        let names: Vec<_> = rows.iter().take(MOST_SUGGESTED).map(|row| plain(&row[self.names[0]])).collect();
        match rows.len() {
            0 => "There are none yet.".into(),
            1..=MOST_SUGGESTED => format!("Choose from: {}.", names.join(", ")),
            all => format!("Choose from: {}, and {} more.", names.join(", "), all - MOST_SUGGESTED),
        }
    }
}
