# Makes the tree ready for a run. $SEEN lists the states that the server has had, each as head:tree.
borrow
grep -qsxF /.holdco/ .git/info/exclude || echo /.holdco/ >>.git/info/exclude
git config --replace-all remote.origin.url "$MIRROR"
git config --replace-all remote.origin.fetch "+refs/heads/$TARGET:refs/remotes/origin/$TARGET"
git config --replace-all remote.origin.pushurl /dev/null/Holdco-lands-your-work-when-the-issue-is-done
# The user's signing key is hidden from the agent.
git config --replace-all commit.gpgSign false
git update-ref "refs/remotes/origin/$TARGET" "$TIP"

start_over() {
    rm -rf .git/rebase-merge .git/rebase-apply
    git checkout --quiet --force -B "$BRANCH" "$START"
    git clean --quiet --force -d
    # A reset would read every file that was just written.
    [ "$START_HEAD" = "$START" ] || git reset --quiet "$START_HEAD"
    BASE=$START_BASE
}

if ! git rev-parse --quiet --verify HEAD >/dev/null; then
    # The tree is new, or its .git folder was removed, and then its files are all that is left of the work.
    if [ -n "$RESTORE" ]; then
        start_over
    elif [ "$BASE" = "$START_BASE" ]; then
        git reset --quiet "$START_HEAD"
    else
        # On any other commit than the one that they came from, the files would undo what has landed since.
        git reset --quiet "$BASE"
    fi
elif [ -n "$RESTORE" ]; then
    snapshot
    case "$SEEN" in *"$head:$tree"*) ;; *) git update-ref "refs/holdco/aside/$commit" "$commit" ;; esac
    start_over
elif [ -n "$SPENT" ] && ! is_unfinished; then
    snapshot
    [ "$head:$tree" != "$SPENT" ] || start_over
fi

if is_unfinished; then
    echo unfinished
    exit
fi
find_base HEAD
if [ -n "$CATCH_UP" ] && [ -n "$base" ] && [ "$base" != "$TIP" ]; then
    snapshot
    git reset --quiet "$commit"
    if rebase; then
        base=$TIP
        if [ "$commit" != "$head" ] && ! is_ancestor HEAD "$TIP" && [ "$(git log -1 --format=%s)" = "$SUBJECT" ]; then
            git reset --quiet HEAD^
        fi
    else
        ! is_unfinished || git rebase --abort
        git reset --quiet "$head"
        echo behind
    fi
fi
[ -z "$base" ] || echo "base $base"
