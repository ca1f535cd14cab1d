//! The capabilities that this server can grant, in the words that the owner accepts them in.

#[rustfmt::skip]
pub const ALL: &[(&str, &str)] = &[
    ("companies.read", "Read the companies that enable it, with their budgets"),
    ("projects.read", "Read projects"),
    ("project.workspaces.read", "Read where projects keep their files"),
    ("issues.read", "Read issues"),
    ("issues.create", "Create issues and assign them, which starts runs that cost money"),
    ("issues.update", "Change, reassign and close issues, which starts and stops runs"),
    ("issue.relations.read", "Read which issues block which"),
    ("issue.comments.read", "Read comments"),
    ("issue.comments.create", "Write comments, which wake agents"),
    ("issue.comments.create_human_attributed", "Put a person's name to its comments"),
    ("issue.documents.read", "Read the documents of issues"),
    ("issue.documents.write", "Write and delete the documents of issues"),
    ("agents.read", "Read agents, without their adapters' settings"),
    ("agents.pause", "Pause agents"),
    ("agents.resume", "Resume agents"),
    ("agents.invoke", "Wake agents with a prompt of its own, which costs money"),
    ("goals.read", "Read goals"),
    ("goals.create", "Create goals"),
    ("goals.update", "Change goals"),
    ("activity.log.write", "Add notes to the activity log"),
    ("metrics.write", "Show figures on its page"),
    ("telemetry.track", "Note its own use in its log, which stays on this server"),
    ("plugin.state.read", "Read what it has stored"),
    ("plugin.state.write", "Store data of its own"),
    ("events.subscribe", "Hear of changes, with titles, changed fields and the start of comments"),
    ("events.emit", "Send events to other plugins"),
    ("jobs.schedule", "Run jobs on a schedule"),
    ("webhooks.receive", "Take requests from anyone who can reach this server"),
    ("http.outbound", "Have the server make requests to the internet"),
    ("secrets.read-ref", "Read the secrets that are chosen in its settings"),
    ("agent.tools.register", "Give agents tools"),
    ("instance.settings.register", "Add a settings page"),
    ("ui.page.register", "Add pages"),
    ("ui.sidebar.register", "Add to the sidebar"),
    ("ui.dashboardWidget.register", "Add widgets to the dashboard"),
    ("ui.detailTab.register", "Add tabs to issues, projects, agents and goals"),
    ("ui.action.register", "Add buttons and menu items"),
    ("ui.commentAnnotation.register", "Add notes below comments"),
];

/// `None` for one that is not supported.
pub fn describe(name: &str) -> Option<&'static str> {
    ALL.iter().find(|(known, _)| *known == name).map(|(_, description)| *description)
}

/// `None` for a type of slot that the dashboard does not have.
pub fn of_slot(kind: &str) -> Option<&'static str> {
    Some(match kind {
        "page" => "ui.page.register",
        "dashboardWidget" => "ui.dashboardWidget.register",
        "sidebar" | "sidebarPanel" | "routeSidebar" | "projectSidebarItem" => "ui.sidebar.register",
        "detailTab" | "taskDetailView" => "ui.detailTab.register",
        "globalToolbarButton" | "toolbarButton" | "contextMenuItem" | "commentContextMenuItem" => "ui.action.register",
        "commentAnnotation" => "ui.commentAnnotation.register",
        "settingsPage" | "companySettingsPage" => "instance.settings.register",
        _ => return None,
    })
}
