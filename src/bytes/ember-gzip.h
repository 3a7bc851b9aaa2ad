#pragma once

#include <gio/gio.h>

/* A gzip file is a series of members (RFC 1952, section 2.2), as `cat` and bgzip make them, and
 * GZlibDecompressor alone stops after the first. */
#define EMBER_TYPE_GZIP_DECOMPRESSOR (ember_gzip_decompressor_get_type ())
G_DECLARE_FINAL_TYPE (EmberGzipDecompressor, ember_gzip_decompressor, EMBER, GZIP_DECOMPRESSOR, GObject)

GConverter *ember_gzip_decompressor_new (void);
