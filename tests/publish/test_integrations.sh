#!/bin/bash
# A small course, built by the real tools. Each must show the diagram and the quoted value.
# shellcheck source=tests/publish/course.sh
. "$(dirname "$0")/course.sh"

HOOKS=$ROOT/templates/integrations
PATH=$(dirname "$STACKSTEP"):$PATH:$ROOT/build/tools/bin
export PYTHONDONTWRITEBYTECODE=1

# write_lesson PAGE: the example has everything that a template engine would trip on.
write_lesson() {
    mkdir -p "$(dirname "$1")"
    cat >"$(dirname "$1")/grid.c" <<'END'
int main(void) {
    int grid[2][2] = {{1,2},{3,4}};
    const char *format = "{{%d}} {%d} {{<";
    return grid[1][1] - 4 + !format;
}
END
    cat >"$1" <<'END'
---
title: Lesson
---

# Lesson

<!-- stackstep src="grid.c" part="source" -->

<!-- stackstep steps="line:4" format="html" -->

<!-- stackstep steps="main:return" part="diagram" -->

Then rsp is <!-- stackstep value="rsp" -->, above the return address.

```c
int main(void) {
    int fenced = 41;
    return fenced - 41;
}
```

<!-- stackstep steps="line:2" part="diagram" -->
END
}

expect_lesson() {
    expect_in "$1" '<script'
    python3 -c 'import html, re, sys
print(html.unescape(re.sub(r"<!--.*?-->|<[^>]*>", "", sys.stdin.read(), flags=re.S)))' <"$1" >shown
    expect_in shown '{{1,2},{3,4}}'
    expect_in shown '"{{%d}} {%d} {{<"'
    expect_in shown 'Then rsp is 0x7ffd0010, above'
    expect_in shown 'grid[1][1]=4'
    grep -Eq '│ 0x7ffcfffc \[ fenced=41 +rbp-0x4 \] │' shown || fail "the diagram is missing"
    expect_not_in shown 'raw %}'
    expect_not_in shown 'stackstep:begin'
    expect_not_in shown '```'
}

test_pandoc() {
    require pandoc python3
    write_lesson docs/lesson.md
    pandoc --lua-filter "$HOOKS/pandoc.lua" docs/lesson.md -o fresh.html
    expect_lesson fresh.html
    stackstep update
    pandoc --lua-filter "$HOOKS/pandoc.lua" docs/lesson.md -o stored.html
    expect_same fresh.html stored.html
    pandoc --lua-filter "$HOOKS/pandoc.lua" docs/lesson.md -o lesson.tex
    expect_in lesson.tex 'fenced=41'
    expect_not_in lesson.tex '│'
    write_page bad.md
    ! pandoc --lua-filter "$HOOKS/pandoc.lua" bad.md 2>stderr || fail "a missing example passed"
    expect_in stderr 'bad.md:3:'
}

test_mkdocs() {
    require mkdocs
    write_lesson docs/part/lesson.md
    printf 'site_name: Course\nhooks: ["%s"]\n' "$HOOKS/mkdocs_hook.py" >mkdocs.yml
    mkdocs build --quiet
    expect_lesson site/part/lesson/index.html
    rm docs/part/grid.c
    expect_exit 1 mkdocs build --quiet
    expect_in stderr 'lesson.md:7:'
}

test_sphinx() {
    require sphinx-build
    write_lesson docs/index.md
    printf 'import sys\nsys.path.append("%s")\nextensions = ["myst_parser", "stackstep_sphinx"]\n' \
        "$HOOKS" >docs/conf.py
    if ! sphinx-build -q docs site 2>stderr; then
        grep -q 'import extension myst_parser' stderr && require myst_parser
        fail "$(cat stderr)"
    fi
    expect_lesson site/index.html
    sed -i 's/{1,2}/{9,2}/' docs/grid.c
    touch -d '+1 minute' docs/grid.c
    sphinx-build -q docs site
    expect_in site/index.html '=9'
}

test_hugo() {
    require hugo python3
    write_lesson content/lesson.md
    printf 'disableKinds = ["home", "taxonomy", "term"]\n[markup.goldmark.renderer]\nunsafe = true\n' >config.toml
    mkdir -p layouts/_default
    echo '{{ .Content }}' >layouts/_default/single.html
    stackstep update
    hugo --quiet --cacheDir "$PWD/cache"
    expect_lesson public/lesson/index.html
}

test_jekyll() {
    require jekyll python3
    write_lesson lesson.md
    stackstep update
    jekyll build --quiet
    expect_lesson _site/lesson.html
}

test_mdbook() {
    require mdbook python3
    write_lesson text/part/README.md
    sed -i 1,4d text/part/README.md
    echo '# Start' >text/start.md
    printf '# Summary\n\n- [Start](start.md)\n  - [Lesson](part/README.md)\n- [Draft]()\n\n---\n' >text/SUMMARY.md
    printf '[book]\nsrc = "text"\n[preprocessor.stackstep]\ncommand = "stackstep mdbook"\nafter = ["links"]\n' >book.toml
    mdbook build
    expect_lesson book/part/index.html
}

test_mdbook_0_4_protocol() {
    write_example src/a.c
    cat >book.json <<END
[{"root": "$PWD", "config": {"book": {}}}, {"sections": ["Separator", {"Chapter": {"sub_items": [],
 "source_path": "a.md", "content": "<!-- stackstep src=a.c -->"}}], "__non_exhaustive": null}]
END
    stackstep mdbook supports html
    stackstep mdbook <book.json >stdout
    expect_in stdout 'y=7'
    expect_in stdout '"__non_exhaustive":null'
    expect_exit 2 stackstep mdbook <src/a.c
}

test_pre_commit() {
    require pre-commit git
    export PRE_COMMIT_HOME=$PWD/.git/pre-commit-home
    git init -q .
    cp "$HOOKS/pre-commit-config.yaml" .pre-commit-config.yaml
    write_example a.c
    write_page page.md
    stackstep update
    git add .
    expect_exit 0 pre-commit run --files a.c
    write_example a.c 6
    expect_exit 1 pre-commit run --files a.c
    expect_in stdout 'page.md:3: stale'
}

run_tests
