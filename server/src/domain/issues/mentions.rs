//! Finds whom and what a text mentions. Code mentions nothing.
//!
//! A link names an id: `agent://`, `squad://`, `user://` or `issue://`. Plain text has `@Name`, `@all` or `ACME-12`.

use pulldown_cmark::{Event, Parser, Tag, TagEnd, TextMergeStream};
use uuid::Uuid;

use crate::{
    domain::{agents, people, prelude::*, squads},
    store::{fold, is_word_character},
};

const MOST_ISSUES: usize = 100;

/// Each once, and only what the company has.
#[derive(Debug, Default, PartialEq)]
pub struct Mentions {
    pub agents: Vec<AgentId>,
    /// Each squad that has a leader, with that leader.
    pub squads: Vec<(SquadId, AgentId)>,
    pub people: Vec<UserId>,
    pub issues: Vec<IssueId>,
    /// `@all` is for people, and wakes no agent.
    pub all: bool,
}

/// Of those who share a name, a bare mention means the kind that comes first here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Named {
    Agent(AgentId),
    Squad(SquadId, AgentId),
    Person(UserId),
    All,
}

/// What a text says outside its code.
#[derive(Default)]
struct Scan {
    links: Vec<(String, Uuid)>,
    prose: Vec<String>,
}

/// Reads the database only for the kinds of mention that the text could hold.
pub async fn find(db: &Db, company: CompanyId, text: &str) -> Result<Mentions> {
    let mut found = Mentions::default();
    if !text.contains('@') && !text.contains("://") && identifiers(text).next().is_none() {
        return Ok(found);
    }
    let scan = Scan::of(text);
    if scan.prose.iter().any(|text| text.contains('@')) || scan.links.iter().any(|(scheme, _)| scheme != "issue") {
        for named in scan.named(&directory(db, company).await?) {
            match named {
                Named::Agent(id) => found.agents.push(id),
                Named::Squad(id, leader) => found.squads.push((id, leader)),
                Named::Person(id) => found.people.push(id),
                Named::All => found.all = true,
            }
        }
    }
    found.issues = scan.issues(db, company).await?;
    Ok(found)
}

/// Everyone who can be mentioned, with each name that they answer to.
async fn directory(db: &Db, company: CompanyId) -> Result<Vec<(Named, String)>> {
    let mut names = vec![(Named::All, "all".to_owned())];
    let columns = [agent::Column::Id, agent::Column::Name, agent::Column::UrlKey];
    for (id, name, key) in db.rows(agents::of(company).select_only().columns(columns)).await? {
        names.extend([(Named::Agent(id), name), (Named::Agent(id), key)]);
    }
    let led = squads::of(company).filter(squad::Column::LeaderAgentId.is_not_null());
    let columns = [squad::Column::Id, squad::Column::LeaderAgentId, squad::Column::Name, squad::Column::UrlKey];
    for (id, leader, name, key) in db.rows(led.select_only().columns(columns)).await? {
        names.extend([(Named::Squad(id, leader), name), (Named::Squad(id, leader), key)]);
    }
    let members = people::of(company).select_only().column(membership::Column::UserId).into_query();
    let members = user::Entity::find().filter(user::Column::Id.in_subquery(members));
    for (id, name) in db.rows(members.select_only().columns([user::Column::Id, user::Column::Name])).await? {
        names.push((Named::Person(id), name));
    }
    Ok(names)
}

impl Named {
    fn is_at(self, scheme: &str, id: Uuid) -> bool {
        match self {
            Self::Agent(own) => (scheme, id) == ("agent", own.0),
            Self::Squad(own, _) => (scheme, id) == ("squad", own.0),
            Self::Person(own) => (scheme, id) == ("user", own.0),
            Self::All => false,
        }
    }
}

impl Scan {
    fn of(text: &str) -> Self {
        let (mut scan, mut skipped_blocks) = (Self::default(), 0);
        for event in TextMergeStream::new(Parser::new(text)) {
            match event {
                Event::Start(Tag::Link { dest_url, .. }) => {
                    scan.links.extend(
                        dest_url.split_once("://").and_then(|(scheme, rest)| {
                            Some((scheme.to_owned(), rest.split('?').next()?.parse().ok()?))
                        }),
                    );
                    skipped_blocks += 1;
                }
                Event::Start(Tag::CodeBlock(_)) => skipped_blocks += 1,
                Event::End(TagEnd::Link | TagEnd::CodeBlock) => skipped_blocks -= 1,
                Event::Text(text) if skipped_blocks == 0 => scan.prose.push(text.into_string()),
                _ => {}
            }
        }
        scan
    }

    fn named(&self, directory: &[(Named, String)]) -> Vec<Named> {
        let names: Vec<_> = directory.iter().map(|(named, name)| (*named, fold(name))).collect();
        let is_linked = |named: &Named| self.links.iter().any(|(scheme, id)| named.is_at(scheme, *id));
        let mut found: Vec<_> = names.iter().map(|(named, _)| *named).filter(is_linked).collect();
        for text in &self.prose {
            found.extend(bare(&fold(text), &names));
        }
        found.sort_unstable();
        found.dedup();
        found
    }

    async fn issues(&self, db: &Db, company: CompanyId) -> Result<Vec<IssueId>> {
        use issue::Column::{CompanyId, Id, Identifier};
        let linked = self.links.iter().filter(|(scheme, _)| scheme == "issue").map(|(_, id)| *id);
        let ids: Vec<_> = linked.take(MOST_ISSUES).collect();
        let names: Vec<_> = self.prose.iter().flat_map(|text| identifiers(text)).take(MOST_ISSUES).collect();
        if ids.is_empty() && names.is_empty() {
            return Ok(Vec::new());
        }
        // The company is checked here, because in the query it could lure the planner away from the unique keys.
        let wanted = issue::Entity::find().filter(Condition::any().add(Id.is_in(ids)).add(Identifier.is_in(names)));
        let found: Vec<(IssueId, holdco_entities::CompanyId)> =
            db.rows(wanted.select_only().columns([Id, CompanyId])).await?;
        Ok(found.into_iter().filter(|(_, owner)| *owner == company).map(|(id, _)| id).collect())
    }
}

/// The longest name after each `@`, unless two of one kind have it.
fn bare<'a>(text: &'a str, names: &'a [(Named, String)]) -> impl Iterator<Item = Named> + 'a {
    let starts = text.match_indices('@').filter(|(at, _)| !text[..*at].ends_with(is_word_character));
    starts.filter_map(|(at, _)| {
        let is_whole =
            |name: &str| text[at + 1..].strip_prefix(name).is_some_and(|rest| !rest.starts_with(is_word_character));
        let matches: Vec<_> = names.iter().filter(|(_, name)| is_whole(name)).collect();
        let (best, longest) = matches.iter().min_by_key(|(named, name)| (std::cmp::Reverse(name.len()), *named))?;
        let is_rival = |other: &Named| other != best && std::mem::discriminant(other) == std::mem::discriminant(best);
        (!matches.iter().any(|(other, name)| name == longest && is_rival(other))).then_some(*best)
    })
}

/// The words that look like `ACME-12`.
fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_ascii_alphanumeric() && character != '-').filter(|word| {
        word.split_once('-').is_some_and(|(prefix, number)| {
            prefix.starts_with(|first: char| first.is_ascii_uppercase())
                && !prefix.contains(|character: char| character.is_ascii_lowercase())
                && number.parse::<u64>().is_ok()
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fuzzing;

    #[test]
    fn a_mention_names_exactly_one() {
        let agent = || Named::Agent(AgentId::generate());
        let (ann, ann_lee, li, squad, person) =
            (agent(), AgentId::generate(), agent(), SquadId::generate(), UserId::generate());
        let web = Named::Squad(squad, ann_lee);
        let directory = [
            (ann, "Ann"),
            (Named::Agent(ann_lee), "Ann Lee"),
            (li, "李明"),
            (agent(), "Twin"),
            (agent(), "twin"),
            (web, "Web"),
            (Named::Person(UserId::generate()), "Ann"),
            (Named::Person(person), "Pat"),
            (Named::All, "all"),
        ]
        .map(|(named, name)| (named, name.to_owned()));
        for (text, expected) in [
            ("@ann, look", vec![ann]),
            ("ask @Ann Lee.", vec![Named::Agent(ann_lee)]),
            ("请@李明看一下", vec![li]),
            (&format!("[@Ann](agent://{ann_lee})"), vec![Named::Agent(ann_lee)]),
            (&format!("[@Ann](squad://{squad}) [@Ann](user://{person})"), vec![web, Named::Person(person)]),
            (&format!("[@Ann](agent://{squad})"), vec![]),
            ("@web, @Pat and @all", vec![web, Named::Person(person), Named::All]),
            ("@Anna, @allen or mail@ann.example", vec![]),
            ("`@Ann`\n```\n@all\n```", vec![]),
            ("@Twin", vec![]),
        ] {
            assert_eq!(Scan::of(text).named(&directory), expected, "{text}");
        }
    }

    #[test]
    fn an_identifier_is_a_whole_word() {
        let found: Vec<_> =
            identifiers("See ACM-12, (CO-3) and 见ACM-4; not utf-8, ACM-5x, ACM-6-7 or 2027-01.").collect();
        assert_eq!(found, ["ACM-12", "CO-3", "ACM-4"]);
    }

    #[test]
    fn fuzz_prose_mentions_and_code_does_not() {
        let ann = Named::Agent(AgentId::generate());
        let directory = [(ann, "Ann".to_owned())];
        let tokens = format!("@|@Ann|Ann|[|](agent://{})|](|)|![|`|```|\n|> |- |*|<|ACM-1|-", AgentId::generate());
        fuzzing::check(fuzzing::text(&tokens), |text| {
            assert_eq!(Scan::of(&format!("@ann\n\n{text}")).named(&directory), [ann]);
            let code = Scan::of(&format!("~~~~~~~~\n{text}"));
            assert!(code.prose.is_empty() && code.links.is_empty());
            assert_eq!(identifiers(&format!("{text} CO-7")).last(), Some("CO-7"));
        });
    }
}
