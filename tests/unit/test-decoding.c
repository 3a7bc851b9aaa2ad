#include "ember-fields.h"
#include "ember-payload.h"

#define READER(literal) ember_reader (literal, sizeof (literal) - 1)

static void
test_numbers_are_little_endian (void)
{
  EmberReader reader = READER ("\x01\x02\x03\x04\x05\x06\x07\xac\x02");

  g_assert_cmphex (ember_reader_u8 (&reader), ==, 0x01);
  g_assert_cmphex (ember_reader_u16 (&reader), ==, 0x0302);
  g_assert_cmphex (ember_reader_u32 (&reader), ==, 0x07060504);
  g_assert_cmpuint (ember_reader_varint (&reader), ==, 300);
  g_assert_cmpuint (reader.remaining, ==, 0);
  g_assert_false (reader.failed);
}

static void
test_failure_sticks (void)
{
  EmberReader reader = READER ("\x01\x02\x03");

  g_assert_cmpuint (ember_reader_u32 (&reader), ==, 0);
  g_assert_cmpuint (ember_reader_u8 (&reader), ==, 0);
  g_assert_true (ember_reader_slice (&reader, 0).failed);
  g_assert_true (reader.failed);
}

static void
test_a_slice_keeps_to_its_bytes (void)
{
  EmberReader reader = READER ("\x01\x02\x03");
  EmberReader slice = ember_reader_slice (&reader, 1);

  g_assert_cmpuint (ember_reader_u16 (&slice), ==, 0);
  g_assert_true (slice.failed);
  g_assert_cmpuint (ember_reader_u8 (&reader), ==, 2);
  g_assert_true (ember_reader_slice (&reader, G_MAXSIZE).failed);
}

static void
test_an_endless_varint_fails (void)
{
  EmberReader cut = READER ("\x80\x80");
  EmberReader overlong = READER ("\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x01");

  g_assert_cmpuint (ember_reader_varint (&cut), ==, 0);
  g_assert_true (cut.failed);
  g_assert_cmpuint (ember_reader_varint (&overlong), ==, 0);
  g_assert_true (overlong.failed);
}

static void
assert_text (EmberReader reader, const char *expected, gboolean fails)
{
  g_autofree char *text = ember_reader_utf16 (&reader);

  g_assert_cmpstr (text, ==, expected);
  g_assert_cmpint (reader.failed, ==, fails);
}

static void
test_text (void)
{
  assert_text (READER ("h\0\xe9\0\0\x01\x3d\xd8\x25\xdd\0\0"), "héĀ\U0001f525", FALSE);
  assert_text (READER ("h\0i\0\0"), "hi", TRUE);
  assert_text (READER (""), "", TRUE);
}

static void
test_lone_surrogates_are_replaced (void)
{
  assert_text (READER ("\x3d\xd8x\0\0\0"), "\ufffdx", FALSE);
  assert_text (READER ("\x25\xdd\x3d\xd8\0\0"), "\ufffd\ufffd", FALSE);
}

static char *
decode (const char *layout, EmberReader payload)
{
  g_autoptr (GString) fields = g_string_new (NULL);

  ember_payload_decode (layout, payload, fields);
  return ember_fields_to_text (fields->str);
}

static void
assert_payload (const char *layout, EmberReader payload, const char *expected)
{
  g_autofree char *text = decode (layout, payload);

  g_assert_cmpstr (text, ==, expected);
}

static void
test_scalars (void)
{
  assert_payload ("u8:A i16:B x32:C", READER ("\xff\xfe\xff\xef\xbe\0\0"), "A=255  B=-2  C=0xbeef");
  assert_payload ("u64:A", READER ("\xff\xff\xff\xff\xff\xff\xff\xff"), "A=18446744073709551615");
  assert_payload ("bool:A f32:B f64:C", READER ("\x01\0\0\0\0\0\xc0\x3f\0\0\0\0\0\0\xd0\xbf"),
                  "A=true  B=1.5  C=-0.25");
  assert_payload ("char:A str:B", READER ("x\0h\0i\0\0\0"), "A=x  B=hi");
  assert_payload ("guid:A", READER ("\x33\x22\x11\0\x55\x44\x77\x66\x88\x99\xaa\xbb\xcc\xdd\xee\xff"),
                  "A=00112233-4455-6677-8899-aabbccddeeff");
  assert_payload ("time:A", READER ("\x01\x80\x3e\xd5\xde\xb1\x9d\x01"), "A=1970-01-01T00:00:00.0000001Z");
}

static void
test_structs_and_arrays (void)
{
  assert_payload ("{:P u8:X u8:Y } u8:Z", READER ("\1\2\3"), "P.X=1  P.Y=2  Z=3");
  assert_payload ("[:L u8: u8:Z", READER ("\2\0\7\6\5"), "L.0=7  L.1=6  Z=5");
  assert_payload ("[:L {: u8:X u8:Y } u8:Z", READER ("\2\0\1\2\3\4\5"),
                  "L.0.X=1  L.0.Y=2  L.1.X=3  L.1.Y=4  Z=5");
  assert_payload ("[:L {: u8:X } u8:Z", READER ("\0\0\5"), "Z=5");
}

static void
test_short_payloads_stop_quietly (void)
{
  assert_payload ("u8:A u8:B", READER ("\1"), "A=1");
  assert_payload ("u8:A u32:B u8:C", READER ("\1\2\3"), "A=1");
  assert_payload ("u8:A str:B", READER ("\1h\0"), "A=1");
  assert_payload ("{:P u8:X u8:Y }", READER ("\1"), "P.X=1");
  assert_payload ("[:L u8:", READER ("\xff\xff\1\2"), "L.0=1  L.1=2");
}

static void
test_spare_bytes_are_shown (void)
{
  assert_payload ("u8:A", READER ("\1\xab\2"), "A=1  UndecodedBytes=ab02");
  assert_payload ("[:L {: }", READER ("\xff\xff\1"), "UndecodedBytes=01");
  assert_payload ("nonsense", READER ("\1"), "UndecodedBytes=01");
}

static void
test_any_layout_gives_text (void)
{
  static const char *const words[] = { "{:S ",   "} ",      "[:L ",    "u8:A ",  "i64:B ",
                                       "str:C ", "char:D ", "time:E ", "f32:F ", ": " };
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (guint round = 0; round < 1000; round++)
    {
      g_autoptr (GString) layout = g_string_new (NULL);
      g_autofree char *text = NULL;
      guint8 payload[32];

      for (guint i = 0; i < 8; i++)
        g_string_append (layout, words[g_rand_int_range (random, 0, G_N_ELEMENTS (words))]);
      for (gsize i = 0; i < sizeof payload; i++)
        payload[i] = g_rand_boolean (random) ? 0 : g_rand_int (random);
      text = decode (layout->str, ember_reader (payload, sizeof payload));
      g_assert_true (g_utf8_validate (text, -1, NULL));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/decoding/numbers-are-little-endian", test_numbers_are_little_endian);
  g_test_add_func ("/decoding/failure-sticks", test_failure_sticks);
  g_test_add_func ("/decoding/a-slice-keeps-to-its-bytes", test_a_slice_keeps_to_its_bytes);
  g_test_add_func ("/decoding/an-endless-varint-fails", test_an_endless_varint_fails);
  g_test_add_func ("/decoding/text", test_text);
  g_test_add_func ("/decoding/lone-surrogates-are-replaced", test_lone_surrogates_are_replaced);
  g_test_add_func ("/decoding/scalars", test_scalars);
  g_test_add_func ("/decoding/structs-and-arrays", test_structs_and_arrays);
  g_test_add_func ("/decoding/short-payloads-stop-quietly", test_short_payloads_stop_quietly);
  g_test_add_func ("/decoding/spare-bytes-are-shown", test_spare_bytes_are_shown);
  g_test_add_func ("/decoding/any-layout-gives-text", test_any_layout_gives_text);
  return g_test_run ();
}
