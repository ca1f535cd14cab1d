# Runs before the set-up command with `before`, and after it with `after`. What it made is no part of the work.
untracked() {
    git ls-files --others --exclude-standard "$@" | sort
}

if [ "$MOMENT" = before ]; then
    untracked >"$TMPDIR/files"
    untracked --directory >"$TMPDIR/folders"
    exit
fi
untracked | comm -13 "$TMPDIR/files" - >"$TMPDIR/made"
# Naming a whole folder would also hide what the agent adds to it, but git is slow with very many names.
[ "$(wc -l <"$TMPDIR/made")" -le 1000 ] || untracked --directory | comm -13 "$TMPDIR/folders" - >"$TMPDIR/made"
sed 's/[][*?\\ ]/\\&/g; s|^|/|' "$TMPDIR/made" >>.git/info/exclude
