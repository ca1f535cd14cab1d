# Puts the work in $COMMIT on top of $TIP, in an empty folder.
borrow
# Files that git would convert on the way out and in could look changed, which stops a rebase.
echo '* -text -filter -ident -working-tree-encoding' >.git/info/attributes
find_base "$COMMIT"
result=$COMMIT
# The last commit never has the notes file, but an agent may have forced it into an earlier one.
[ -z "$(git rev-list -1 --full-history "$base..$COMMIT" -- "$NOTES")" ] || result=$(as_one "$COMMIT")
if [ "$base" != "$TIP" ]; then
    # git merges in its index. Of the files it needs only those that say how to merge, and writing the rest is slow.
    git config core.sparseCheckout true
    echo .gitattributes >.git/info/sparse-checkout
    git checkout --quiet --detach "$result"
    if ! rebase; then
        is_unfinished || exit 1
        # One commit may conflict where the work as a whole does not.
        git rebase --abort
        whole=$(as_one "$COMMIT")
        git checkout --quiet --detach "$whole"
        if ! rebase; then
            is_unfinished || exit 1
            echo conflict
            git diff --name-only --diff-filter=U | head -n 100 | sed 's/^/path /'
            exit
        fi
    fi
    result=$(git rev-parse HEAD)
fi
if [ "$(git rev-parse "$result^{tree}")" = "$(git rev-parse "$TIP^{tree}")" ]; then
    echo empty
    exit
fi
[ "$result" = "$COMMIT" ] || pack "$result" "$TIP"
echo "result $result"
