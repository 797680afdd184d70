use proptest::prelude::*;
use spvscope::import::{self, ImportError};
use spvscope::module::Id;
use spvscope::permalink::{CRC, CompressionMethod, Link, LinkError, SharedModule};

use crate::cli::run_cli;
use crate::support::*;

fn build_link(bytes: Vec<u8>) -> Link {
    Link { view: String::new(), modules: vec![SharedModule { name: "a.spv".into(), bytes, names: Vec::new() }] }
}

fn encode_module(bytes: Vec<u8>) -> String {
    build_link(bytes).encode(CompressionMethod::ContextModel)
}

fn append_checksum(body: &str) -> Vec<u8> {
    format!("{body}{:08x}", CRC.checksum(body.as_bytes())).into_bytes()
}

/// Each fixture line has a link of a released format, its view, and the name, size and checksum of each module.
#[test]
fn links_of_every_release_decode() {
    let golden = include_str!("../fixtures/links.txt");
    assert!(golden.lines().count() >= 10);
    for line in golden.lines() {
        let (text, expected) = line.split_once(' ').unwrap();
        let Link { view, modules } = Link::decode(text.as_bytes()).unwrap();
        let format_module = |SharedModule { name, bytes, names }: &SharedModule| {
            format!(" {name}:{}:{:08x}:{}", bytes.len(), CRC.checksum(bytes), names.len())
        };
        assert_eq!(format!("[{view}]{}", String::from_iter(modules.iter().map(format_module))), expected);
    }
}

#[test]
fn the_dictionary_of_format_1_is_unchanged() {
    assert_eq!(CRC.checksum(include_bytes!("../../assets/primer-1.bin")), 0x4855_3DE8);
}

#[test]
fn the_context_model_is_far_shorter_than_deflate_on_unseen_shaders() {
    for name in ["lighting.frag", "skinning.vert", "mirrors.rgen"] {
        let link = build_link(bytes(&example(name)));
        let [model, deflate] =
            [CompressionMethod::ContextModel, CompressionMethod::Deflate].map(|method| link.clone().encode(method));
        assert!(model.len() * 5 < deflate.len() * 2, "{name}: {} against {}", model.len(), deflate.len());
        assert_eq!([&model, &deflate].map(|text| Link::decode(text.as_bytes())), [Ok(link.clone()), Ok(link)]);
    }
}

#[test]
fn incompressible_bytes_round_trip() {
    let noise = (0..120_000_u32).map(|index| (index.wrapping_mul(index).wrapping_mul(0x9E37_79B1) >> 24) as u8 | 1);
    let link = build_link(noise.collect());
    for method in [CompressionMethod::ContextModel, CompressionMethod::Deflate] {
        let text = link.clone().encode(method);
        assert_eq!(Link::decode(text.as_bytes()).as_ref(), Ok(&link));
    }
}

#[test]
fn every_truncation_and_every_changed_character_is_detected() {
    let text = encode_module(bytes(&example("skinning.vert"))).into_bytes();
    for index in 0..text.len() {
        assert_eq!(Link::decode(&text[..index]), Err(LinkError::Corrupt));
        let mut corrupted = text.clone();
        corrupted[index] = if text[index] == b'A' { b'B' } else { b'A' };
        assert_eq!(Link::decode(&corrupted), Err(LinkError::Corrupt));
    }
}

#[test]
fn a_truncated_deflate_stream_with_a_valid_checksum_is_rejected() {
    let text = build_link(bytes(&example("skinning.vert"))).encode(CompressionMethod::Deflate);
    // The version and the method are followed by a multiple of four base64 digits.
    assert_eq!(Link::decode(&append_checksum(&text[..2 + 400])), Err(LinkError::Corrupt));
}

#[test]
fn a_link_round_trips_through_postcard() {
    let link = build_link(bytes(&example("skinning.vert")));
    assert_eq!(postcard::from_bytes(&postcard::to_allocvec(&link).unwrap()), Ok(link));
}

#[test]
fn an_unsupported_version_and_an_excessive_size_have_their_own_errors() {
    assert_eq!(Link::decode(&append_checksum("2cAAAA")), Err(LinkError::UnsupportedVersion));
    // The first four bytes declare a size of 4 GiB.
    assert_eq!(Link::decode(&append_checksum("1z_____wAA")), Err(LinkError::TooLarge));
}

#[test]
fn a_link_is_imported_from_surrounding_or_wrapped_text() {
    let module = bytes(&example("skinning.vert"));
    let url = format!("https://example.com/tools/#m={}", encode_module(module.clone()));
    let wrap_lines =
        |separator: &str| Vec::from_iter(url.as_bytes().chunks(72).map(String::from_utf8_lossy)).join(separator);
    for text in [
        format!("{url}&id=4\r\n"),
        format!("\u{FEFF}See {url}.\nThanks"),
        format!("[the shader]({url})"),
        format!("<{url}>"),
        format!("{url}\nThanks\n"),
        format!("{}\nThanks\n", wrap_lines("\n")),
        wrap_lines("\r\n> "),
        url[url.find("m=").unwrap()..].into(),
    ] {
        let imported =
            import::import_modules(text.as_bytes()).unwrap_or_else(|error| panic!("{error}: {text}")).modules.remove(0);
        assert_eq!((imported.module.to_bytes(), imported.path), (module.clone(), Some("a.spv".into())));
    }
    assert_eq!(import::import_modules(&url.as_bytes()[..99]).err(), Some(ImportError::Permalink(LinkError::Corrupt)));
}

#[test]
fn the_cli_creates_links_and_accepts_them_as_input() {
    let path = example_path("tree-search.comp");
    let (status, url, _) = run_cli(&["link", &path, "--base", "http://h/page/#old", "--id", "main"], b"");
    let link = Link::decode(url.trim().strip_prefix("http://h/page/#m=").unwrap().as_bytes()).unwrap();
    assert_eq!((status, link.view.as_str(), link.modules[0].name.as_str()), (0, "id=4", "tree-search.comp.spv"));
    assert_eq!(run_cli(&["dis", url.trim()], b""), run_cli(&["dis", &path], b""));
    assert_eq!(run_cli(&["link", &path, "--id", "nothing"], b"").0, 2);
    assert!(run_cli(&["link", &example_path("tonemap.frag")], b"").2.contains("source text"));
}

#[test]
fn assembly_text_keeps_its_names_and_syntax_errors() {
    let round_trip = |text: &str| {
        import::import_modules(run_cli(&["link"], text.as_bytes()).1.as_bytes()).unwrap().modules.remove(0)
    };
    assert_eq!(round_trip("%float = OpTypeFloat 32\n%mine = OpConstant %float 1").names, [(Id(2), b"mine"[..].into())]);
    let malformed =
        round_trip("%float = OpTypeFloat 32\n%mine = OpConstant %float one\n%mine2 = OpUndef %float").module;
    assert_eq!((malformed.has_syntax_errors(), malformed.len()), (true, 3));
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_corrupted_module_round_trips(
        changes in prop::collection::vec((any::<prop::sample::Index>(), prop_oneof![0..40u32, any::<u32>(), Just(u32::MAX)]), 0..12),
        truncated_byte_count in 0..9usize,
    ) {
        let mut words = example("skinning.vert");
        changes.into_iter().for_each(|(index, word)| *index.get_mut(&mut words) = word);
        let bytes = bytes(&words)[..words.len() * 4 - truncated_byte_count].to_vec();
        prop_assert_eq!(Link::decode(encode_module(bytes.clone()).as_bytes()), Ok(build_link(bytes)));
    }

    #[test]
    fn arbitrary_data_decodes_within_the_size_limit(body in "[A-Za-z0-9_-]{8}([A-Za-z0-9_-]{8}){0,9}") {
        let size = Link::decode(&append_checksum(&format!("1c{body}"))).map_or(0, |link| link.byte_length());
        prop_assert!(size <= 256 << 10);
    }
}
