#!/usr/bin/env bash
# text_test.sh LOCUS_TRIGGER: text as Windows saves it, with names beyond ASCII, from the files to the reports.
set -euo pipefail
program=("$1")
# shellcheck source=tests/command_line.sh
source "$(dirname "$0")/../command_line.sh"

mkdir plain 'März 2'
cd plain
cat >menü.toml <<'TOML'
[input]
good_lumi = "güte.json"
[constants]
"Größe" = 2
[[object]]
name = "Gute_µ"
for = "μ in Мюон"
cut = """μ.энергия > Größe  # a comment ends with its line
  and μ.энергия < \
  100"""
[[line]]
name = '=1+1,"</td>&\双μ'
for = "é in Gute_µ"
maximize = "é.энергия"
TOML
printf '{\n"1": [[1, 1]]\n}\n' >güte.json
for block in 1 2; do
  printf '{"run": 1, "luminosityBlock": %s, "Мюон_энергия": [1, 3, 4.5, 200]}\n' $block
done >événements.jsonl
echo événements.jsonl >list.txt
for file in *; do sed '1s/^/\xef\xbb\xbf/; s/$/\r/' "$file" >"../März 2/$file"; done
cd ..

for place in plain 'März 2'; do
  expect 0 out '=1+1,"</td>&\双μ' run "$place/menü.toml" "@$place/list.txt" --set Größe=2.5 --best --cut-flow \
    --json "$place/result.json" --html "$place/report.html"
  grep -qF '{"name":"=1+1,\"</td>&\\双μ","passed":1,"candidates":2,' "$place/result.json" || fail "$place: the JSON's counts"
  grep -qF '"best":[[0,[2],4.5]]' "$place/result.json" || fail "$place: the best candidate"
  grep -qF '=1+1,&quot;&lt;/td&gt;&amp;\双μ' "$place/report.html" || fail "$place: the page lacks the name"
  ! grep -qF '"</td>&' "$place/report.html" || fail "$place: the name is markup"
done
expect 0 out '"passed":2,"candidates":4,' merge plain/result.json 'März 2/result.json' --json -

iconv -f UTF-8 -t UTF-16 plain/menü.toml >wide.toml
expect 2 err 'is it UTF-16' check wide.toml
printf '[[line]]\nname = "M\xe4rz"\n' >latin.toml
expect 2 err 'latin.toml:2:' check latin.toml
echo "The text passed."
