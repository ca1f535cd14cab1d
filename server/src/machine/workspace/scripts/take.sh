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
if [ "$tree" != "$(git rev-parse "$base^{tree}")" ]; then
    echo work
    [ -z "$PACK" ] || [ "$head:$tree" = "$STORED" ] || pack "$commit" "$base"
elif [ -n "$(git rev-list -1 --branches --not "$head" "$TIP")" ]; then
    echo "fault What is checked out has no changes, but another branch has. Check that out, or delete it."
    exit
fi
echo "snapshot $base $head $tree $commit"
