//! What the demo's agents say and spend.

use serde_json::{Value, json};

pub const GOAL: &str = "Customers can see for themselves whether the service is up";
pub const PROJECT: &str = "Status page";
pub const MISSION: &str = "Launch a public status page";
pub const BRIEF: &str = "Plan the work, hire the team that it needs, and see it through.\n\n\
    This is a demonstration: the agents follow a script, and nothing is really built. You are the board. \
    The company will ask you twice, first to approve its plan and then to raise a budget.";

pub struct Role {
    pub name: &'static str,
    role: &'static str,
    budget_cents: u32,
}

pub struct Task {
    key: &'static str,
    pub title: &'static str,
    description: &'static str,
    assignee: Role,
    blocked_by: &'static [&'static str],
    pub steps: &'static [Step],
    /// Its key and its Markdown.
    pub document: Option<(&'static str, &'static str)>,
    pub report: &'static str,
}

/// What the agent prints, and the cents that it books for it.
pub type Step = (&'static str, u32);

pub const CEO: Role = Role { name: "CEO", role: "ceo", budget_cents: 500 };
const RESEARCHER: Role = Role { name: "Researcher", role: "researcher", budget_cents: 200 };
const DESIGNER: Role = Role { name: "Designer", role: "designer", budget_cents: 200 };
/// Less than its two tasks cost, so that the second one stops for the board.
const ENGINEER: Role = Role { name: "Engineer", role: "engineer", budget_cents: 300 };
const TESTER: Role = Role { name: "Tester", role: "qa", budget_cents: 200 };

pub const PLANNING: &[Step] = &[("Reading the goal and the brief", 12), ("Splitting the work into issues", 31)];
pub const REVIEWING: &[Step] = &[("Reading the team's reports", 18)];

pub const TASKS: &[Task] = &[
    Task {
        key: "needs",
        title: "Find out what the page must show",
        description: "List what a customer wants to know during an outage.",
        assignee: RESEARCHER,
        blocked_by: &[],
        steps: &[("Reading support requests", 22), ("Grouping the questions", 17), ("Writing the findings", 25)],
        document: Some((
            "findings",
            "# Findings\n\n| Question | What answers it |\n|---|---|\n| Is it down, or is it me? | The state of each \
             service |\n| When will it be back? | Dated notes on the incident |\n| How often does this happen? | \
             90 days of history |\n",
        )),
        report: "Customers ask three questions. The `findings` document says what answers each.",
    },
    Task {
        key: "layout",
        title: "Lay out the page",
        description: "One screen that answers the questions in the findings.",
        assignee: DESIGNER,
        blocked_by: &["needs"],
        steps: &[("Reading the findings", 14), ("Sketching the page", 38), ("Checking it at phone width", 21)],
        document: Some((
            "layout",
            "# Layout\n\n1. A banner with the overall state, in words as well as colour.\n2. A row for each service, \
             with 90 days of history.\n3. Incidents, newest first.\n",
        )),
        report: "The layout is a banner, a row for each service, and the incidents. See the `layout` document.",
    },
    Task {
        key: "checks",
        title: "Write the health checks",
        description: "Probe each service once a minute, and keep the results.",
        assignee: ENGINEER,
        blocked_by: &["needs"],
        steps: &[("Listing the services", 25), ("Writing the probes", 80), ("Storing their results", 55)],
        document: None,
        report: "Each service is probed once a minute. Three failures in a row count as an outage.",
    },
    Task {
        key: "page",
        title: "Build the page",
        description: "Show the results of the health checks in the agreed layout.",
        assignee: ENGINEER,
        blocked_by: &["layout", "checks"],
        steps: &[
            ("Building the banner", 45),
            ("Building the service rows", 50),
            ("Drawing 90 days of history", 45),
            ("Listing the incidents", 30),
        ],
        document: None,
        report: "The page follows the layout and reads from the health checks.",
    },
    Task {
        key: "trial",
        title: "Try the page in a staged outage",
        description: "Stop one service, and see that the page says so.",
        assignee: TESTER,
        blocked_by: &["page"],
        steps: &[("Stopping a service", 12), ("Watching the page", 20), ("Starting the service again", 9)],
        document: None,
        report: "The page showed the outage, and then the recovery.",
    },
];

impl Role {
    pub fn to_json(&self) -> Value {
        json!({
            "name": self.name,
            "role": self.role,
            "title": "Scripted demo agent",
            "capabilities": "Follows a script and calls no model. It can do only the demo's issues.",
            "budgetMonthlyCents": self.budget_cents,
        })
    }
}

/// The payload of the CEO's strategy. Its hires name no adapter, so they run the way that the CEO does.
pub fn strategy() -> Value {
    let issue = |task: &Task| {
        json!({
            "key": task.key,
            "title": task.title,
            "description": task.description,
            "assignee": task.assignee.name,
            "blockedBy": task.blocked_by,
        })
    };
    json!({
        "title": MISSION,
        "summary": "Hire four agents and launch the page in five issues, each starting when those before it are done.",
        "agents": ([RESEARCHER, DESIGNER, ENGINEER, TESTER].map(|role| role.to_json())),
        "issues": TASKS.iter().map(issue).collect::<Vec<_>>(),
    })
}

pub fn plan_document() -> String {
    let row = |task: &Task| format!("| {} | {} | {} |\n", task.title, task.assignee.name, task.description);
    format!("# Plan\n\n| Issue | Who | What |\n|---|---|---|\n{}", TASKS.iter().map(row).collect::<String>())
}
