#include <glib/gstdio.h>

#include "ember-container-writer.h"
#include "ember-container.h"
#include "ember-fields.h"

static GFile *
destination_new (void)
{
  g_autofree char *folder = g_dir_make_tmp (NULL, NULL);

  return g_file_new_build_filename (folder, "a b?#%.ember", NULL);
}

/* Its folder can only be removed if the writer left nothing else there. */
static void
remove_destination (GFile *file)
{
  g_autoptr (GFile) folder = g_file_get_parent (file);

  g_assert_true (g_file_delete (file, NULL, NULL));
  g_assert_true (g_file_delete (folder, NULL, NULL));
}

static GBytes *
noise_new (gsize size)
{
  guint8 *data = g_malloc (size);

  for (gsize i = 0; i < size; i++)
    data[i] = (guint8) (i * i >> 7);
  return g_bytes_new_take (data, size);
}

static gboolean
write_container (GFile *file, GBytes *capture, gboolean replaces, GError **error)
{
  g_autoptr (EmberContainerWriter) writer = ember_container_writer_new (file, error);

  if (writer == NULL)
    return FALSE;
  ember_container_writer_set_context (writer, "label", "größer");
  ember_container_writer_set_context (writer, "host", NULL);
  return ember_container_writer_add_bytes (writer, EMBER_PART_CAPTURE, "a.bin", capture, error) &&
         ember_container_writer_finish (writer, replaces, error);
}

static void
assert_holds (GFile *file, GBytes *capture)
{
  g_autoptr (EmberContainer) container = ember_container_open (file, NULL, NULL);
  g_autoptr (GBytes) in_memory = ember_container_read (container, EMBER_PART_CAPTURE, NULL);
  g_autoptr (EmberDraft) extracted = ember_container_extract (container, EMBER_PART_CAPTURE, NULL, NULL);
  g_autoptr (GBytes) on_disk = g_file_load_bytes (ember_draft_get_file (extracted), NULL, NULL, NULL);
  g_autofree char *context = ember_fields_to_text (ember_container_get_context (container));

  g_assert_true (g_bytes_equal (in_memory, capture));
  g_assert_true (g_bytes_equal (on_disk, capture));
  g_assert_cmpstr (context, ==, "label=größer");
  g_assert_cmpstr (ember_container_get_name (container, EMBER_PART_CAPTURE), ==, "a.bin");
  g_assert_null (ember_container_get_name (container, EMBER_PART_NOTES));
}

static void
test_parts_come_back_whatever_their_size (void)
{
  static const gsize sizes[] = { 0, 1, EMBER_CONTAINER_CHUNK_SIZE, 2 * EMBER_CONTAINER_CHUNK_SIZE + 1 };
  g_autoptr (GFile) file = destination_new ();
  GStatBuf status;

  for (gsize i = 0; i < G_N_ELEMENTS (sizes); i++)
    {
      g_autoptr (GBytes) capture = noise_new (sizes[i]);

      g_assert_true (write_container (file, capture, TRUE, NULL));
      assert_holds (file, capture);
    }
  g_assert_no_errno (g_stat (g_file_peek_path (file), &status));
  g_assert_cmpuint (status.st_mode & 0777, ==, 0600);
  remove_destination (file);
}

static void
test_a_file_is_not_replaced_unasked (void)
{
  g_autoptr (GFile) file = destination_new ();
  g_autoptr (GBytes) first = noise_new (10);
  g_autoptr (GBytes) second = noise_new (20);
  g_autoptr (GError) error = NULL;

  g_assert_true (write_container (file, first, FALSE, NULL));
  g_assert_false (write_container (file, second, FALSE, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_EXISTS);
  assert_holds (file, first);

  remove_destination (file);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/container/parts-come-back-whatever-their-size",
                   test_parts_come_back_whatever_their_size);
  g_test_add_func ("/container/a-file-is-not-replaced-unasked", test_a_file_is_not_replaced_unasked);
  return g_test_run ();
}
