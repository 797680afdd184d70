# shellcheck shell=bash
# Generates each fuzz target's seed corpus from the examples and fixtures.

# seed_fuzzer PARSER CORPUS_DIRECTORY
seed_fuzzer() {
  local spvscope=target/release/spvscope module name
  mkdir -p "$2"
  "$spvscope" as tests/fixtures/valid.spvasm -o target/valid.spv
  for module in assets/examples/*.spv target/valid.spv; do
    name=$2/$(basename "$module")
    case $1 in
      binary) cp "$module" "$name" ;;
      assembly) "$spvscope" dis "$module" -o "$name" ;;
      glslang) "$spvscope" dis --style glslang "$module" -o "$name" ;;
      link)
        cp "$module" "$name"
        "$spvscope" link "$module" 2>/dev/null | sed 's/^#m=//; s/.\{8\}$//' | tr -d '\n' >"$name.link"
        ;;
      forms)
        head -c 400 "$module" | gzip >"$name.gz"
        head -c 400 "$module" | base64 >"$name.base64"
        head -c 400 "$module" | od -A x -t x1 >"$name.dump"
        head -c 400 "$module" | od -A n -t x4 | sed 's/ \([0-9a-f]*\)/0x\1, /g' >"$name.array"
        "$spvscope" dis "$module" | sed -n '1,20s|^|// |p' >"$name.comments"
        { echo '```' && "$spvscope" dis --color "$module" | sed -n 1,20p && echo '```'; } >"$name.md"
        { echo 'x = R"(' && "$spvscope" dis "$module" | sed -n 1,20p && printf '%s\n' ')"; y = "OpCapability Shader\n";'; } >"$name.cpp"
        ;;
      *) die "Unknown parser '$1': expected binary, assembly, glslang, forms or link." ;;
    esac
  done
}
