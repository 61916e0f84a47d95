# shellcheck shell=bash
# For shell tests that compile LaTeX. They come after tap.sh.

# compile NAME: NAME.tex to NAME.pdf, and its text to NAME.txt. Nothing may be missing, stick out of
# the page, or need a font that a small TeX has only as a bitmap.
compile() {
    require pdflatex pdftotext pdffonts
    TEXMFVAR=$PWD/texmf pdflatex -interaction=batchmode -halt-on-error -no-shell-escape "$1.tex" \
        >/dev/null || fail "$1.tex does not compile: $(grep -A6 '^!' "$1.log")"
    ! grep -A2 'Missing character\|^Overfull .[hv]box (\([2-9]\|[0-9][0-9]\+\)\.' "$1.log" ||
        fail "$1.tex loses text"
    ! pdffonts "$1.pdf" | grep 'Type 3' || fail "$1.tex needs a bitmap font"
    pdftotext -layout "$1.pdf" "$1.txt"
}

# write_article NAME TEXT: NAME.tex, which loads nothing but TikZ.
write_article() {
    printf '\\documentclass{article}\n\\usepackage{tikz}\n\\begin{document}\n%s\n\\end{document}\n' \
        "$2" >"$1.tex"
}
