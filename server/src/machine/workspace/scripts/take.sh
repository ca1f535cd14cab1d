# Reports what the tree holds. With $PACK, also packs its work unless that is the state $STORED.
[ -f .git/HEAD ] || { echo "fault Its .git folder is gone."; exit; }
borrow
if is_unfinished; then
    echo "fault A rebase, merge or cherry-pick is unfinished in it."
    exit
fi
snapshot
find_base "$head"
[ -n "$base" ] || { echo "fault Its branch shares no history with origin/$TARGET."; exit; }
# Of a repository within this one, git keeps only a commit's id.
git config --blob "$tree:.gitmodules" --get-regexp '[.]path$' 2>/dev/null | cut -d ' ' -f 2- >"$TMPDIR/submodules"
nested=$(git diff-tree -r "$base" "$tree" | grep -v '^:160000' | grep '^:[0-7]* 160000' | cut -f 2 | grep -vxFf "$TMPDIR/submodules" | head -n 1)
if [ -n "$nested" ]; then
    echo "fault $nested is a repository of its own, so its files would not land. Remove its .git folder, and add them."
    exit
elif [ "$tree" != "$(git rev-parse "$base^{tree}")" ]; then
    echo work
    [ -z "$PACK" ] || [ "$head:$tree" = "$STORED" ] || pack "$commit" "$base"
elif [ -n "$(git rev-list -1 --branches --not "$head" "$TIP")" ]; then
    echo "fault What is checked out has no changes, but another branch has. Check that out, or delete it."
    exit
elif git rev-parse --quiet --verify refs/stash >/dev/null; then
    echo "fault Its only changes are in a stash. Apply that, or drop it."
    exit
fi
echo "snapshot $base $head $tree $commit"
