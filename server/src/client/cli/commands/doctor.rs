use super::prelude::*;
use crate::client::{
    cli::{
        connection::Connection,
        view::{one_line, rows},
    },
    session::Session,
};

pub fn commands() -> Vec<Command> {
    vec![custom("doctor", "Say what is wrong with this set-up, and how to mend it", doctor)]
}

#[derive(Clone, Copy, PartialEq, serde::Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
enum Verdict {
    Ok,
    Warning,
    Fault,
}

#[derive(Default)]
struct Findings(Vec<(Verdict, String)>);

impl Findings {
    fn add(&mut self, verdict: Verdict, finding: impl Into<String>) {
        self.0.push((verdict, finding.into()));
    }
}

async fn doctor(call: Call) -> Result<()> {
    let mut findings = Findings::default();
    let outcome = examine(&call, &mut findings).await;
    if let Err(failure) = &outcome {
        findings.add(Verdict::Fault, failure.to_string());
    }
    if call.common.json {
        let rows = findings.0.iter().map(|(verdict, finding)| json!({ "verdict": verdict, "finding": finding }));
        call.show(&rows.collect::<Value>()).await?;
    } else {
        let line = |(verdict, finding): &(Verdict, String)| format!("{:9}{}\n", verdict.to_string(), one_line(finding));
        terminal::print(&findings.0.iter().map(line).collect::<String>())?;
    }
    match findings.0.iter().filter(|(verdict, _)| *verdict == Verdict::Fault).count() {
        0 => Ok(()),
        faults => Err(outcome.err().map_or(Kind::Failed, |failure| failure.kind).because(format!("Faults: {faults}."))),
    }
}

/// Stops at a fault that hides whatever lies behind it.
async fn examine(call: &Call, findings: &mut Findings) -> Result<()> {
    findings.add(Verdict::Ok, format!("The credential comes from {}.", Connection::find(&call.common)?.source));
    let (session, api) = (call.session()?, call.api()?);
    let (url, version) = (api.server_url(), plain(&api.get("/health").await?["version"]));
    findings.add(Verdict::Ok, format!("Holdco {version} answers at {url}."));
    if version != env!("CARGO_PKG_VERSION") {
        findings.add(Verdict::Warning, format!("This program is {}. Install {version}.", env!("CARGO_PKG_VERSION")));
    }
    if api.is_in_the_clear() {
        findings.add(Verdict::Warning, "The token crosses the network unencrypted. Put the server behind HTTPS.");
    }
    let sandbox = api.get("/sandbox").await?;
    let verdict = match sandbox["state"].as_str() {
        Some("on") => Verdict::Ok,
        Some("off") => Verdict::Warning,
        _ => Verdict::Fault,
    };
    findings.add(verdict, plain(&sandbox["detail"]));
    rows(&sandbox["shortfalls"]).iter().for_each(|shortfall| findings.add(Verdict::Warning, plain(shortfall)));
    if let Some(agent) = session.agent().await? {
        findings.add(Verdict::Ok, format!("You are the agent {}.", plain(&agent["name"])));
        return Ok(());
    }
    findings.add(Verdict::Ok, "You are the board.");
    if api.get("/auth/state").await?["passwordSet"] == false {
        findings.add(Verdict::Warning, "You have no password. Open `holdco sign-in-link`, and set one.");
    }
    let mut companies = session.companies().await?;
    if companies.is_empty() {
        findings.add(Verdict::Warning, "There is no company. `holdco company create NAME` makes one.");
    }
    if call.common.company.is_some() {
        let chosen = session.company().await?;
        companies.retain(|company| company["id"] == chosen);
    }
    for company in companies.iter().filter(|company| company["status"] != "archived") {
        examine_company(session, company, findings).await?;
    }
    Ok(())
}

async fn examine_company(session: &Session, company: &Value, findings: &mut Findings) -> Result<()> {
    let (api, name, path) = (&session.api, plain(&company["name"]), format!("/companies/{}", plain(&company["id"])));
    if company["status"] == "paused" {
        findings.add(Verdict::Warning, format!("{name} is paused, so nothing runs. `holdco status` says why."));
    }
    if company["budgetUnlimited"] == true {
        findings.add(Verdict::Warning, format!("{name} has no monthly limit. `holdco budget set DOLLARS` sets one."));
    }
    // A test runs the agent's command, which the board has yet to accept for a hire or an import.
    let is_accepted = |agent: &&Value| agent["status"] != "pending_approval" && agent["pauseReason"] != "imported";
    for agent in api.all(&format!("{path}/agents")).await?.iter().filter(is_accepted) {
        let status = match api.post(&format!("/agents/{}/test", plain(&agent["id"])), json!({})).await {
            Err(refusal) if refusal.kind == Kind::Auth => {
                findings.add(Verdict::Warning, format!("{name}: its agents were not checked. {refusal}"));
                break;
            }
            status => status?,
        };
        let (agent, detail) = (plain(&agent["name"]), plain(&status["detail"]));
        match status["usable"] == true {
            true => findings.add(Verdict::Ok, format!("{name}: {agent} can run. {detail}")),
            false => findings.add(Verdict::Fault, format!("{name}: {agent} cannot run. {detail}")),
        }
    }
    match rows(&api.get(&format!("{path}/attention")).await?).len() {
        0 => findings.add(Verdict::Ok, format!("{name}: nothing waits for you.")),
        items => findings.add(Verdict::Warning, format!("{name}: {items} to attend to. `holdco status` lists them.")),
    }
    Ok(())
}
