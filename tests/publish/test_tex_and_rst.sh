#!/bin/bash
# Regions in LaTeX and reStructuredText, filled and then built by the real tools.
# shellcheck source=tests/publish/course.sh
. "$(dirname "$0")/course.sh"
# shellcheck source=tests/support/tex.sh
. "$ROOT/tests/support/tex.sh"

ODD=$ROOT/tests/render/data/odd_text.c

write_tex() {
    write_example a.c
    write_article notes '% stackstep makes the pictures, where x = 5
% stackstep src="a.c" part="source"
\begin{figure}
  % stackstep steps="line:3"
  \caption{Both are set.}
\end{figure}
Then y is
% stackstep value="y"
, and x is
% stackstep value="x"
too.
% stackstep steps="line:3" format="text" part="diagram"
\begin{verbatim}
% stackstep src="missing.c"
\end{verbatim}
Write \verb|% stackstep src="missing.c"| or 100\% stackstep src="missing.c".'
}

write_rst() {
    write_example a.c
    cat >index.rst <<'END'
Notes
=====

.. stackstep makes the pictures

.. stackstep src="a.c" steps="line:3" part="page"

.. stackstep value="y"
.. stackstep value="x" name="first"

Then y is |y|, and x is |first|.

.. note::

   .. stackstep steps="line:3" format="svg"

Write this::

   .. stackstep src="missing.c"

.. code-block:: C
   :name: fenced

   int main(void) {
       int fenced = 41;
       return fenced - 41;
   }

.. stackstep steps="line:2" part="diagram"
END
}

# rst_text PAGE: as a browser would show it. Any complaint of docutils is an error.
rst_text() {
    require rst2html python3
    rst2html --halt=info --syntax-highlight=none "$1" | tee page.html | python3 -c 'import html, re, sys
print(html.unescape(re.sub(r"<!--.*?-->|<style.*?</style>|<[^>]*>", "", sys.stdin.read(), flags=re.S)))'
    [ -s page.html ] || fail "$1 is not valid"
}

# The page is filled, goes stale with its example, and guards an edit.
expect_kept_current() {
    cp "$1" bare
    expect_exit 1 stackstep check
    stackstep update
    expect_exit 0 stackstep check
    ! diff bare "$1" | grep '^<' || fail "a line of the author's is lost"
    write_example a.c 6
    expect_exit 1 stackstep check
    # shellcheck disable=SC2016
    expect_in stdout '`x` changed from `5` to `6`'
    write_example a.c
    cp "$1" filled
    sed -i 's/0x7ffd0008/0x7ffd0009/' "$1"
    expect_exit 2 stackstep update
    expect_in stderr 'edited by hand'
    stackstep update --force
    expect_same "$1" filled
}

test_latex() {
    write_tex
    expect_kept_current notes.tex
    compile notes
    write_example a.c 6
    expect_exit 1 stackstep check
    # shellcheck disable=SC2016
    expect_in stdout 'notes.tex:'"$(grep -n '^  % stackstep steps' notes.tex | cut -d: -f1)"': stale: `x=5` became `x=6`'
    for text in 'int y = 7;' 'Then y is 7, and x is 5 too.' 'Figure 1' '[ y=7' 'Step 4 — mov'; do
        expect_in notes.txt "$text"
    done
}

test_restructured_text() {
    write_rst
    expect_kept_current index.rst
    rst_text index.rst >shown
    for text in 'int y = 7;' 'Then y is 7, and x is 5.' '[ y=7' '[ fenced=41' 'Step 4 — mov'; do
        expect_in shown "$text"
    done
    expect_in page.html '<svg'
    expect_in page.html '<table'
}

test_pages_as_users_save_them() {
    write_tex
    write_rst
    for page in notes.tex index.rst; do
        { printf '\xef\xbb\xbf' && sed 's/$/\r/' $page; } >"My é.${page#*.}"
    done
    mv 'My é.tex' 'My é.TEX'
    stackstep update
    tail -c +4 'My é.TEX' | tr -d '\r' | cmp - notes.tex
    tail -c +4 'My é.rst' | tr -d '\r' | cmp - index.rst
}

test_frames_and_listings_in_an_authors_deck() {
    cat >deck.tex <<'END'
\documentclass{beamer}
\usepackage{tikz,listings}
\def\textbraceleft{$\{$}\def\textbraceright{$\}$}
\begin{document}
\begin{frame}[fragile]
\begin{lstlisting}[language=C]
int main(void) {
    int fenced = 41;
    return !fenced;
}
\end{lstlisting}
\end{frame}
% stackstep steps="line:2" format="beamer"
\begin{frame}{Mine}
% stackstep steps="line:2" part="diagram"
\end{frame}
\end{document}
END
    stackstep update
    compile deck
    [ "$(pdftotext deck.pdf - | grep -c fenced=41)" = 2 ] || fail "a frame lacks its picture"
}

# shellcheck disable=SC2016 # TeX's dollar signs
test_text_stays_text() {
    cp "$ODD" a.c
    write_article notes '% stackstep src="a.c" part="source"
% stackstep level="source" steps="line:20" format="text"
% stackstep value="t"'
    printf '.. stackstep src="a.c" level="source" part="page"\n.. stackstep value="t" steps="line:20"\n\n|t|\n' >page.rst
    stackstep update
    compile notes
    rst_text page.rst >shown
    for text in '\end{verbatim} \end{frame} ^^M' '\x{}$&#^_~%' '\errmessage{ran}\u2028.. raw:: html'; do
        expect_in notes.txt "$text"
        expect_in shown "$text"
    done
    expect_in shown 'Tab\there {{x}} ` done::'
}

test_mistakes_are_named() {
    write_example a.c
    while IFS='|' read -r page text message; do
        printf '%b\n' "$text" >"$page"
        expect_exit 2 stackstep update "$page"
        expect_in stderr "$page:1: $message"
    done <<'END'
a.tex|See % stackstep src="a.c"|a region's marker needs a line of its own
a.tex|% stackstep src="a.c" format="svg"|LaTeX cannot hold that format
a.tex|% stackstep src="a.c" format="beamer" part="page"|a whole deck cannot
a.tex|% stackstep:begin|this marker belongs to no region
a.rst|.. stackstep src="a.c"\n   steps="3"|this marker does not end on its line
a.rst|.. stackstep:: a.c|cannot read the attributes
a.rst|.. stackstep src="a.c" format="pdf"|a page cannot hold a PDF
END
}

test_a_generated_picture_is_checked_but_a_pasted_one_is_the_authors() {
    write_example a.c
    stackstep a.c -o picture.tex
    write_article notes "$(cat picture.tex)"
    cp notes.tex before
    write_example a.c 6
    expect_exit 1 stackstep check
    stackstep update --force
    expect_in picture.tex 'x=6'
    expect_same notes.tex before
    expect_exit 2 stackstep a.c -o notes.tex
}

test_pandoc_makes_tikz_of_a_picture() {
    require pandoc
    write_example a.c
    printf '%s\n\n' $'---\nheader-includes: \\def\\mine{Mine}\n---' '# One \mine' \
        '<!-- stackstep src="a.c" steps="line:3" format="svg" -->' '# Two' \
        '<!-- stackstep steps="line:2" format="html" no-notes -->' >page.md
    printf '%s\n' "\\documentclass{\$documentclass\$}" "\$for(header-includes)\$" "\$header-includes\$" \
        "\$endfor\$" '\usepackage{hyperref}\begin{document}' "\$body\$" '\end{document}' >plain.latex
    for format in latex beamer; do
        pandoc --lua-filter "$ROOT/templates/integrations/pandoc.lua" --template plain.latex \
            --no-highlight \
            -t $format page.md -o $format.tex
        compile $format
        expect_in $format.tex 'begin{tikzpicture}'
        for text in 'One Mine' 'y=7' '← store y' '[ x=5'; do expect_in $format.txt "$text"; done
        stackstep update # the second format is made from a page that holds the SVG
    done
}

test_sphinx_fills_rst() {
    require sphinx-build
    write_rst
    printf 'import sys\nsys.path.append("%s")\nextensions = ["stackstep_sphinx"]\n' \
        "$ROOT/templates/integrations" >conf.py
    PYTHONDONTWRITEBYTECODE=1 sphinx-build -q -W -b text . site
    expect_in site/index.txt '[ fenced=41'
    expect_in site/index.txt 'Then y is "7"'
}

export STACKSTEP
run_tests
