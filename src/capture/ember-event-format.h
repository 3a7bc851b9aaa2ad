#pragma once

/* The parts of the nettrace format that the recorder both reads and writes. */

#define SIGNATURE "Nettrace\x14\0\0\0!FastSerialization.1"

enum
{
  TAG_NULL = 1,
  TAG_BEGIN_OBJECT = 5,
  TAG_END_OBJECT = 6
};

enum
{
  HAS_METADATA_ID = 1 << 0,
  HAS_SEQUENCE = 1 << 1,
  HAS_THREAD = 1 << 2,
  HAS_STACK_ID = 1 << 3,
  HAS_ACTIVITY = 1 << 4,
  HAS_RELATED_ACTIVITY = 1 << 5,
  IS_SORTED = 1 << 6,
  HAS_PAYLOAD_SIZE = 1 << 7,
};
