# Fills an empty folder with exactly $COMMIT.
borrow
git update-ref "refs/remotes/origin/$TARGET" "$TIP"
git checkout --quiet -B "$BRANCH" "$COMMIT"
