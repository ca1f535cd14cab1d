# Says `spent` if the tree is in the state $SPENT, and holds no other branch, stash or repository with work.
[ -f .git/HEAD ] || exit 0
borrow
! is_unfinished || exit 0
snapshot
[ "$head:$tree" = "$SPENT" ] || exit 0
[ -z "$(git rev-list -1 --all --not "$head" --remotes)" ] || exit 0
[ -z "$(git ls-tree -r -d "$tree" | sed -n 's/^160000 [^	]*	//p' | while read -r path; do ls -A "$path"; done)" ] || exit 0
echo spent
