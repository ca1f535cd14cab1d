//! An issue's commits and diff, read from the server's mirror: its unlanded work, or else what it last landed.

use super::trees;
use crate::{
    app::App,
    domain::{
        merges::{self, Merge},
        prelude::*,
    },
    machine::workspace::Mirror,
};

const MOST_MERGES: u64 = 50;
const MOST_FILES: usize = 1000;
const MOST_PATCH_BYTES: u64 = 2 << 20;
const DIFF: [&str; 5] = ["diff-tree", "-r", "--find-renames", "--no-ext-diff", "--no-textconv"];

#[apply(view)]
#[derive(Default)]
pub struct Changes {
    pub branch: Option<String>,
    pub target: Option<String>,
    pub base_commit: Option<String>,
    pub head_commit: Option<String>,
    /// Whether these are on the target branch.
    pub is_landed: bool,
    /// Whether the newest commit is one that Holdco made of uncommitted work.
    pub has_uncommitted: bool,
    /// The newest 200.
    pub commits: Vec<Commit>,
    /// The first 1,000.
    pub files: Vec<ChangedFile>,
    /// The newest 50.
    pub merges: Vec<Merge>,
}

#[apply(view)]
pub struct Commit {
    pub id: String,
    pub subject: String,
    pub author: String,
    pub created_at: Timestamp,
}

#[apply(view)]
pub struct ChangedFile {
    pub path: String,
    /// Its path before it was renamed.
    pub old_path: Option<String>,
    /// In lines. `null` for a binary file.
    pub added: Option<i64>,
    pub removed: Option<i64>,
}

#[apply(view)]
#[derive(Default)]
pub struct Diff {
    pub patch: String,
    /// Whether it was longer than 2 MiB.
    pub is_cut: bool,
}

struct Range<'a> {
    mirror: Mirror<'a>,
    base: String,
    head: String,
    is_landed: bool,
    has_uncommitted: bool,
}

pub async fn of(app: &App, issue: &issue::Model) -> Result<Changes> {
    let db = app.db();
    let attempts = db.all(merges::of_issue(issue).order_by_desc(merge::Column::Id).limit(MOST_MERGES)).await?;
    let target = super::of_issue(db, issue).await?.and_then(|workspace| workspace.repo_ref);
    let changes = Changes {
        branch: target.as_ref().map(|_| trees::branch_of(issue)),
        target,
        merges: merges::show_all(db, issue.company_id, attempts).await?,
        ..Changes::default()
    };
    let Some(Range { mirror, base, head, is_landed, has_uncommitted }) = range(app, issue).await? else {
        return Ok(changes);
    };
    let span = format!("{base}..{head}");
    let log = mirror.git(&["rev-list", "--max-count=200", "--format=%H%x00%at%x00%an%x00%s", &span]);
    let counts = mirror.git(&[&DIFF[..], &["--numstat", "-z", &base, &head]].concat());
    let (log, counts) = tokio::try_join!(log.run(), counts.run())?;
    Ok(Changes {
        commits: log.lines().filter_map(commit).collect(),
        files: files(&counts),
        base_commit: Some(base),
        head_commit: Some(head),
        is_landed,
        has_uncommitted,
        ..changes
    })
}

pub async fn diff(app: &App, issue: &issue::Model) -> Result<Diff> {
    let Some(Range { mirror, base, head, .. }) = range(app, issue).await? else { return Ok(Diff::default()) };
    let diffing = mirror.git(&[&DIFF[..], &["--patch", &base, &head]].concat()).with([("core.quotePath", "false")]);
    let answer = diffing.up_to(MOST_PATCH_BYTES).answer().await?;
    if answer.code != Some(0) && !answer.is_cut {
        return Err(Error::internal(answer.complaint));
    }
    Ok(Diff { patch: String::from_utf8_lossy(&answer.output).into_owned(), is_cut: answer.is_cut })
}

async fn range<'a>(app: &'a App, issue: &issue::Model) -> Result<Option<Range<'a>>> {
    let db = app.db();
    let Some(tree) = trees::of_issue(db, issue).await? else { return Ok(None) };
    let (base, head, has_uncommitted) = match tree.snapshot.as_deref().filter(|_| tree.has_work) {
        Some(work) => (work.base.clone(), work.commit.clone(), work.commit != work.head),
        None => {
            let landed = merges::of_issue(issue).filter(merge::Column::Status.eq(MergeStatus::Landed));
            let landed = db.one(landed.order_by_desc(merge::Column::Id)).await?;
            let Some((base, head)) = landed.and_then(|merge| merge.base_commit.zip(merge.result_commit)) else {
                return Ok(None);
            };
            (base, head, false)
        }
    };
    let mirror = Mirror::open(&app.machine, tree.company_id, tree.project_id).await?;
    if !mirror.has(&head).await? {
        if let Some(workspace) = super::of_issue(db, issue).await? {
            trees::fetch(app, &workspace).await?;
        }
        if !trees::supply(app, &tree).await?.has(&head).await? {
            return Ok(None);
        }
    }
    Ok(Some(Range { mirror, base, head, is_landed: !tree.has_work, has_uncommitted }))
}

fn commit(line: &str) -> Option<Commit> {
    let [id, seconds, author, subject] = line.splitn(4, '\0').collect::<Vec<_>>().try_into().ok()?;
    let created_at = Timestamp::from_millis(i64::from(seconds.parse::<u32>().unwrap_or(0)) * 1000);
    Some(Commit { id: id.into(), subject: subject.into(), author: author.into(), created_at })
}

/// In `--numstat -z`, a rename has no path after its counts, and is followed by its two.
fn files(counts: &str) -> Vec<ChangedFile> {
    let mut fields = counts.split('\0');
    let next = || {
        let [added, removed, path] = fields.next()?.splitn(3, '\t').collect::<Vec<_>>().try_into().ok()?;
        let (old_path, path) = if path.is_empty() { (fields.next(), fields.next()?) } else { (None, path) };
        let (added, removed) = (added.parse().ok(), removed.parse().ok());
        Some(ChangedFile { path: path.into(), old_path: old_path.map(Into::into), added, removed })
    };
    std::iter::from_fn(next).take(MOST_FILES).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fuzzing;

    #[test]
    fn fuzz_any_name_is_read_from_gits_output() {
        let name = || fuzzing::text("a|/|\t|1\t2\t|-| => ");
        fuzzing::check((name(), name()), |(first, second)| {
            assert!(files(&first).len() <= first.split('\0').count());
            let [old, new] = [first, second].map(|name| format!("a{}", name.replace('\0', "")));
            let found = files(&format!("1\t2\t\0{old}\0{new}\0-\t-\t{old}\0"));
            let paths: Vec<_> = found.iter().map(|file| (file.old_path.as_deref(), file.path.as_str())).collect();
            assert_eq!(paths, [(Some(old.as_str()), new.as_str()), (None, old.as_str())]);
            let read = commit(&["id", new.as_str(), old.as_str(), new.as_str()].join("\0")).unwrap();
            assert_eq!((read.author, read.subject), (old, new));
        });
    }
}
