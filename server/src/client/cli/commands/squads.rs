use super::prelude::*;

const ROW: Columns = &["name", "leader=leaderAgentId", "description"];
const WHOLE: Columns = &[
    "name",
    "leader=leaderAgentId",
    "agents=members.agentIds",
    "people=members.userIds",
    "id",
    "description",
    "instructions",
];

pub fn commands() -> Vec<Command> {
    let leader = || option("leader", "The agent that is woken for it").field("leaderAgentId").names(&AGENT);
    let squads = [
        list("list", "List the squads", "/companies/{companyId}/squads").shows(ROW),
        get("get", "Show a squad", "/squads/{squadId}").on(&SQUAD).shows(WHOLE),
        post("create", "Create a squad", "/companies/{companyId}/squads")
            .args([positional("name", "Its name"), leader().required()])
            .args(fields())
            .shows(WHOLE),
        patch("update", "Change a squad", "/squads/{squadId}")
            .on(&SQUAD)
            .args([option("name", "A new name"), leader()])
            .args(fields())
            .shows(WHOLE),
        delete("delete", "Delete a squad", "/squads/{squadId}").on(&SQUAD).asks_first(),
    ];
    vec![group("squad", "A leader agent with members", squads)]
}

fn fields() -> Vec<Arg> {
    vec![
        option("member", "The agents; with --person, all its members")
            .field("members.agentIds")
            .names(&AGENT)
            .many()
            .or_none(),
        option("person", "The people; with --member, all its members")
            .field("members.userIds")
            .names(&PERSON)
            .many()
            .or_none(),
        option("description", "What it is for"),
        option("instructions", "What its leader is told whenever it is woken for the squad").long_text(),
    ]
}
