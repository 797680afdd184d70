use proptest::prelude::*;
use spvscope::number::{FloatFormat as Format, Number, NumberKind};

use crate::support::seeded;

fn make_float(format: Format, bits: u64) -> Number {
    Number { bits, kind: NumberKind::Float(format) }
}

fn format_number(number: Number) -> String {
    let mut text = Vec::new();
    number.write_assembly(&mut text);
    String::from_utf8(text).unwrap()
}

#[test]
fn normal_floats_have_nine_or_seventeen_digits() {
    let singles = [
        (0.0, "0"),
        (-0.0, "-0"),
        (1.5, "1.5"),
        (0.1, "0.100000001"),
        (100.0, "100"),
        (1e-4, "9.99999975e-05"),
        (0.00125, "0.00124999997"),
        (123456792.0, "123456792"),
        (1e9, "1e+09"),
        (2097151.0 + 0.625, "2097151.62"),
        (2097151.0 + 0.875, "2097151.88"),
        (-0.000_244_140_63, "-0.000244140625"),
        (f32::MAX, "3.40282347e+38"),
    ];
    for (value, expected) in singles {
        assert_eq!(format_number(make_float(Format::SINGLE, value.to_bits().into())), expected);
    }
    assert_eq!(format_number(make_float(Format::DOUBLE, 0.3f64.to_bits())), "0.29999999999999999");
    assert_eq!(format_number(make_float(Format::DOUBLE, 1e300f64.to_bits())), "1.0000000000000001e+300");
}

#[test]
fn other_floats_are_in_hex_and_read_as_their_value() {
    let cases = [
        (Format::SINGLE, 0x0000_0003, "0x1.8p-148", "4e-45"),
        (Format::SINGLE, 0xFF80_0000, "-0x1p+128", "-inf"),
        (Format::SINGLE, 0x7FC0_0001, "0x1.800002p+128", "NaN"),
        (Format::DOUBLE, 1, "0x1p-1074", "5e-324"),
        (Format::HALF, 0x3E00, "0x1.8p+0", "1.5"),
        (Format::HALF, 0x8000, "-0x0p+0", "-0.0"),
        (Format::HALF, 0x7C00, "0x1p+16", "inf"),
        (Format::BFLOAT16, 0x4049, "0x1.92p+1", "3.140625"),
        (Format::E4M3, 0x7E, "0x1.cp+8", "448.0"),
        (Format::E4M3, 0x7F, "0x1.ep+8", "NaN"),
        (Format::E2M1, 0x7, "0x1.8p+2", "6.0"),
        (Format::E8M0, 0x80, "0x1p+1", "2.0"),
        (Format::E8M0, 0xFF, "0x1p+128", "NaN"),
    ];
    for (format, bits, expected_text, value) in cases {
        assert_eq!(
            (format_number(make_float(format, bits)).as_str(), make_float(format, bits).format_shortest().as_str()),
            (expected_text, value)
        );
    }
    assert_eq!(format_number(Number { bits: 0xA0, kind: NumberKind::FixedPoint }), "-0x1.8p+0");
}

#[test]
fn integers_of_every_length_are_formatted_in_full() {
    let around_powers = (0..20).flat_map(|power| [10_u64.pow(power) - 1, 10_u64.pow(power)]);
    for bits in (0..10_000).map(|half| half * 10_001).chain(around_powers) {
        assert_eq!(format_number(Number { bits, kind: NumberKind::Unsigned }), bits.to_string());
    }
}

/// The sign and the digits, without the point, the exponent and the zeros at either end.
fn get_significant_digits(text: &str) -> (bool, String) {
    (text.starts_with('-'), text.split('e').next().unwrap().replace(['-', '.'], "").trim_matches('0').into())
}

proptest! {
    #![proptest_config(seeded(20_000))]

    /// Few bits make ties likely.
    #[test]
    fn decimals_round_as_the_standard_library_does_and_read_back(bits: i64, shift in 0..63, exponent in -120..60) {
        let double = (bits >> shift) as f64 * 2_f64.powi(exponent);
        let single = double as f32;
        let (long, short) = (format_number(make_float(Format::DOUBLE, double.to_bits())), format_number(make_float(Format::SINGLE, single.to_bits().into())));
        prop_assert_eq!((get_significant_digits(&long), long.parse()), (get_significant_digits(&format!("{double:.16e}")), Ok(double)));
        prop_assert_eq!((get_significant_digits(&short), short.parse()), (get_significant_digits(&format!("{single:.8e}")), Ok(single)));
    }
}
