# Goes before each of the other scripts. They run in the sandbox, because whatever is in a tree is an agent's:
# its files, its attributes and its .git folder. Each reports on stdout, as lines of a word and its values.
set -eu
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 GIT_CEILING_DIRECTORIES="${PWD%/*}" GIT_NO_REPLACE_OBJECTS=1
export GIT_COMMITTER_NAME=Holdco GIT_COMMITTER_EMAIL=holdco@holdco.invalid GIT_EDITOR=true LC_ALL=C
NOTES=.holdco/notes.md

git() {
    command git -c core.hooksPath=/dev/null -c core.fsmonitor=false -c core.quotePath=false -c commit.gpgSign=false \
        -c gc.auto=0 -c maintenance.auto=false -c rebase.autoSquash=false -c rebase.updateRefs=false "$@"
}

# Makes this folder a repository that borrows the objects of Holdco's clone, and shares nothing else with it.
borrow() {
    [ -f .git/HEAD ] || git init --quiet --template= --initial-branch="$BRANCH"
    mkdir -p .git/info .git/objects/info
    printf '%s\n' "$MIRROR/objects" >.git/objects/info/alternates
    [ ! -f "$MIRROR/shallow" ] || cp "$MIRROR/shallow" .git/shallow
    # Nothing else is alive in this tree, so a lock was left by a process that was killed.
    find .git -name objects -prune -o -name '*.lock' -type f -exec rm -f {} +
}

is_ancestor() {
    git merge-base --is-ancestor "$1" "$2" 2>/dev/null
}

is_unfinished() {
    for sign in rebase-merge rebase-apply MERGE_HEAD CHERRY_PICK_HEAD; do
        [ ! -e ".git/$sign" ] || return 0
    done
    [ -n "$(git ls-files --unmerged)" ]
}

# Sets `head`, `tree` and `commit` to all that is here, and changes neither the branch nor the index.
snapshot() {
    head=$(git rev-parse --verify HEAD)
    [ ! -f .git/index ] || cp -p .git/index "$TMPDIR/index"
    tree=$(
        export GIT_INDEX_FILE="$TMPDIR/index"
        git add --all && git update-index --force-remove "$NOTES" && git write-tree
    )
    commit=$head
    [ "$tree" = "$(git rev-parse "$head^{tree}")" ] || commit=$(git commit-tree -p "$head" -m "$SUBJECT" "$tree")
}

# Sets `base` to where the work in commit $1 starts. If the target was rewritten that is still $BASE, so that the
# commits which were taken off the target do not come back as this issue's.
find_base() {
    base=$(git merge-base "$1" "$TIP" || true)
    if [ "$base" != "$BASE" ] && is_ancestor "$BASE" "$1" && ! is_ancestor "$BASE" "$base"; then
        base=$BASE
    fi
}

# The work in commit $1, as one commit.
as_one() {
    git commit-tree -p "$base" -m "$SUBJECT" "$1^{tree}"
}

rebase() {
    # A rebase leaves merges out, and with them any edits that were made in one.
    [ -z "$(git rev-list -1 --merges "$base..HEAD")" ] || git reset --quiet --soft "$(as_one HEAD)"
    if is_ancestor "$base" "$TIP"; then
        git rebase --quiet "$TIP"
    else
        git rebase --quiet --onto "$TIP" "$base"
    fi >&2
}

# Packs commit $1 for a repository that has commit $2.
pack() {
    printf '%s\n^%s\n' "$1" "$2" | git pack-objects --quiet --revs --delta-base-offset --stdout >"$TMPDIR/pack"
}
