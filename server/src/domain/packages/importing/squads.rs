//! Teams, as squads.

use super::*;
use crate::domain::squads;

pub async fn add_all(tx: &mut Tx, job: &mut Job<'_>) -> Result<()> {
    let manifest = job.manifest;
    for team in &manifest.teams {
        let result = add(tx, job, team).await;
        let entry = job.check(&team.path, result)?;
        job.done.squads.extend(entry);
    }
    Ok(())
}

async fn add(tx: &mut Tx, job: &mut Job<'_>, team: &PackagedTeam) -> Result<Entry> {
    let Some(leader) = team.manager_slug.as_ref().and_then(|slug| job.known.agents.get(slug)) else {
        return Ok(Entry::left_out(
            &team.slug,
            &team.name,
            "A squad needs a leader, and none of the agents is its manager.",
        ));
    };
    let mut given = json!({
        "description": team.description,
        "instructions": team.instructions,
        "leaderAgentId": leader,
        "members": job.team(tx, &team.path, &team.member_slugs),
    });
    let (squad, action, reason) = match job.collide(job.known.squads.named(&team.name)) {
        Collision::Skip(id) => (tx.load(id).await?, Outcome::Skipped, Some(NAME_TAKEN)),
        Collision::Replace(id) => (squads::update(tx, id, fields(given)?).await?, Outcome::Updated, None),
        Collision::Create { reason } => {
            let is_taken = async |key: &str| Ok(squads::by_url_key(tx, tx.company_id, key).await?.is_some());
            given["name"] = url_keys::unique(&team.name, is_taken).await?.0.into();
            (squads::create(tx, fields(given)?).await?, Outcome::Created, reason)
        }
    };
    job.known.squads.add(&team.slug, squad.id);
    Ok(Entry::new(action, &team.slug, squad.id, &squad.name).because(reason))
}
