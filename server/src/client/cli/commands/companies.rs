use super::prelude::*;
use crate::client::cli::{connection::Connection, profiles::Profiles};

const ROW: Columns =
    &["id", "name", "prefix=issuePrefix", "status", "spent=spentMonthlyCents", "budget=budgetMonthlyCents"];
const WHOLE: Columns = &[
    "id",
    "name",
    "prefix=issuePrefix",
    "status",
    "paused for=pauseReason",
    "spent=spentMonthlyCents",
    "budget=budgetMonthlyCents",
    "unlimited=budgetUnlimited",
    "approves hires=requireBoardApprovalForNewAgents",
    "description",
];
const ONE: &str = "/companies/{companyId}";

pub fn commands() -> Vec<Command> {
    let in_use = |command: Command| {
        let company = positional("company", "The company's name or id [default: the one in use]");
        command.args([company.field("companyId").names(&COMPANY).optional()]).shows(WHOLE)
    };
    let companies = [
        list("list", "List the companies", "/companies").shows(ROW),
        in_use(get("get", "Show a company", ONE)),
        post("create", "Found a company", "/companies")
            .args([positional("name", "Its name")])
            .args(fields())
            .shows(WHOLE),
        in_use(patch("update", "Change a company", ONE)).args([option("name", "A new name")]).args(fields()),
        get("use", "Use this company when a command names none", ONE).on(&COMPANY).shows(&["id", "name"]).run(choose),
        in_use(patch("pause", "Stop all of a company's runs", ONE)).with(json!({ "status": "paused" })),
        in_use(patch("resume", "Let a paused or archived company work again", ONE)).with(json!({ "status": "active" })),
        post("archive", "Stop a company, and keep its records", "/companies/{companyId}/archive")
            .on(&COMPANY)
            .shows(WHOLE),
        delete("delete", "Delete a company with all that it has", ONE).on(&COMPANY).asks_first(),
    ];
    vec![group(
        "company",
        "Found, choose, change, import and export companies",
        companies.into_iter().chain(super::packages::commands()),
    )]
}

fn fields() -> Vec<Arg> {
    vec![
        option("description", "What it does").long_text(),
        option("budget", "Its limit for a month").field("budgetMonthlyCents").dollars(),
        switch("unlimited", "Have no monthly limit").field("budgetUnlimited"),
        super::routines::working_hours(),
        option("approve-hires", "Whether hires need the board").field("requireBoardApprovalForNewAgents").boolean(),
    ]
}

async fn choose(call: Call) -> Result<()> {
    let (mut profiles, company) = (Profiles::load()?, call.send(call.request().await?).await?);
    profiles.companies.insert(Connection::find(&call.common)?.place().to_owned(), plain(&company["id"]));
    profiles.save()?;
    call.show(&company).await
}
