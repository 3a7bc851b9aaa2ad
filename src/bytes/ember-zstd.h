#pragma once

#include <gio/gio.h>

#define EMBER_TYPE_ZSTD_DECOMPRESSOR (ember_zstd_decompressor_get_type ())
G_DECLARE_FINAL_TYPE (EmberZstdDecompressor, ember_zstd_decompressor, EMBER, ZSTD_DECOMPRESSOR, GObject)

/* Returns: (transfer full): zstd's counterpart of GZlibDecompressor. */
GConverter *ember_zstd_decompressor_new (void);

/* Returns: (transfer full): one frame with a checksum, packed for speed. */
GBytes *ember_zstd_pack (gconstpointer data, gsize size);

/* Returns: (transfer full): the frame's content, or NULL if it is damaged or larger than @limit. */
GBytes *ember_zstd_unpack (gconstpointer frame, gsize size, gsize limit);
