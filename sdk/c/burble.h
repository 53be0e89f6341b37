/* Burble's client for C99 and C++. The manual is docs/sdks.md.
 *
 * In one source file, define BURBLE_IMPLEMENTATION and include this before any other header.
 * On Windows, link with ws2_32. Use a client from one thread at a time.
 *
 *   burble_client *audio = burble_connect(NULL);
 *   burble_instance car = burble_start(audio, "car", NULL, 0);
 *   while (playing) {
 *     burble_move(audio, car, x, y, 0);
 *     burble_update(audio, NULL);
 *   }
 *   burble_close(audio);
 */
#if defined(BURBLE_IMPLEMENTATION) && defined(__STRICT_ANSI__) && !defined(_WIN32) && !defined(_POSIX_C_SOURCE)
#define _POSIX_C_SOURCE 200809L
#endif

#ifndef BURBLE_H
#define BURBLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct burble_client burble_client;

/* A sound, or the listener, the globals, a bus or a snapshot. Never reused; 0 is none. */
typedef uint32_t burble_instance;

/* What is left 0 has its default. The environment's BURBLE_OSC overrides the address, and its BURBLE_TOKEN the token. */
typedef struct burble_options {
  const char *address; /* HOST:PORT or PORT; 7770 */
  const char *name;    /* in the daemon's log; "game" */
  double lease;        /* seconds without an update, after which the sounds fade; 5 */
  const char *token;   /* for a daemon that asks for one */
} burble_options;

/* A param, or with no name an argument of a command. It is a number if text is NULL. */
typedef struct burble_value {
  const char *name;
  const char *text;
  double number;
} burble_value;

/* The fields are those of docs/protocols.md. What does not apply is "", 0 or false. */
typedef struct burble_notification {
  const char *type; /* as there, or "connected" or "disconnected" */
  burble_instance instance;
  double heard; /* when, on the clock of burble_now */
  const char *id, *event, *name, *reason, *message, *tag, *verb, *command, *section;
  int64_t frame, due, ticket, piece;
  int bar, beat, section_bar, beats_per_bar, beat_unit;
  double tempo;
  bool child, foreign, forecast, withdrawn;
  const burble_value *args; /* those of an emit, or what follows the fields that this file knows */
  size_t arg_count;
} burble_notification;

/* What is being heard now. */
typedef struct burble_position {
  int bar, beat; /* from 0; the beat is that of the bar */
  double phase;  /* of the beat, from 0 up to 1 */
  double tempo;
  int beats_per_bar;
  const char *section; /* good until the next update */
  bool paused;
} burble_position;

/* Makes a client, whether or not there is a daemon. Options may be NULL. Returns NULL only if memory is out. */
burble_client *burble_connect(const burble_options *options);
/* Fades the client's instances, and frees it. */
void burble_close(burble_client *client);
/* Call it once a frame. It sends the frame's messages as one batch, and returns how many notifications
 * there are. They are good until the next update; pass NULL to ignore them. */
size_t burble_update(burble_client *client, const burble_notification **notifications);
bool burble_connected(const burble_client *client);
/* Seconds since burble_connect. */
double burble_now(const burble_client *client);
/* Where a piece of music is, or with the instance 0 the newest. Returns false if there is none. */
bool burble_clock(burble_client *client, burble_instance piece, burble_position *position);

burble_value burble_number(const char *name, double number);
burble_value burble_text(const char *name, const char *text);

/* Stop an instance when its object goes, even a oneshot: with no daemon, nothing else ends it. */
burble_instance burble_start(burble_client *client, const char *event, const burble_value *params, size_t count);
/* Plays a oneshot and forgets it. `when` is a grid and its options, such as "bar" or "beat within 1.5". */
void burble_play(burble_client *client, const char *event, const burble_value *params, size_t count);
void burble_play_at(burble_client *client, const char *when, const char *event, const burble_value *params, size_t count);
/* Asks for a "cue" notification on a line of the music. If that cannot come, a "dropped" does. */
void burble_cue(burble_client *client, const char *when, const char *tag);
/* Withdraws what waits for the music under a tag. */
void burble_cancel(burble_client *client, const char *tag);
/* Asks for beats and sections this far ahead of time, too. 0 ends that. */
void burble_forecast(burble_client *client, double seconds);
/* Sends any message, as a score writes it. It is not remembered. */
void burble_line(burble_client *client, const char *text);

burble_instance burble_listener(burble_client *client);
burble_instance burble_global(burble_client *client);
burble_instance burble_bus(burble_client *client, const char *name);
burble_instance burble_snapshot(burble_client *client, const char *name);

/* False once it has been stopped, has ended or was dropped. The calls below then do nothing. */
bool burble_alive(burble_client *client, burble_instance instance);
void burble_set(burble_client *client, burble_instance instance, const char *name, double number);
void burble_set_text(burble_client *client, burble_instance instance, const char *name, const char *text);
void burble_move(burble_client *client, burble_instance instance, double x, double y, double z);
void burble_send(burble_client *client, burble_instance instance, const char *command, const burble_value *args, size_t count);
void burble_send_at(burble_client *client, burble_instance instance, const char *when, const char *command,
                    const burble_value *args, size_t count);
void burble_pause(burble_client *client, burble_instance instance);
void burble_resume(burble_client *client, burble_instance instance);
/* Lets it ring out, or fades it in 5 ms. */
void burble_stop(burble_client *client, burble_instance instance);
void burble_stop_now(burble_client *client, burble_instance instance);

#ifdef __cplusplus
}
#endif
#endif /* BURBLE_H */

#if defined(BURBLE_IMPLEMENTATION) && !defined(BURBLE_IMPLEMENTED)
#define BURBLE_IMPLEMENTED

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* ---- The system ---- */

#ifdef _WIN32
#include <winsock2.h>
#include <ws2tcpip.h>
#ifdef _MSC_VER
#pragma comment(lib, "ws2_32")
#endif
typedef SOCKET burble_socket_;
typedef int burble_length_;
#define BURBLE_NO_SOCKET_ INVALID_SOCKET

static double burble_time_(void) {
  LARGE_INTEGER count, rate;
  QueryPerformanceCounter(&count);
  QueryPerformanceFrequency(&rate);
  return (double)count.QuadPart / (double)rate.QuadPart;
}
static void burble_enter_(void) {
  WSADATA data;
  WSAStartup(MAKEWORD(2, 2), &data);
}
static void burble_leave_(void) { WSACleanup(); }
static void burble_close_socket_(burble_socket_ s) { closesocket(s); }
static bool burble_unblock_(burble_socket_ s) {
  u_long on = 1;
  return ioctlsocket(s, (long)FIONBIO, &on) == 0;
}
#else
#include <fcntl.h>
#include <netdb.h>
#include <sys/socket.h>
#include <unistd.h>
typedef int burble_socket_;
typedef socklen_t burble_length_;
#define BURBLE_NO_SOCKET_ (-1)

static double burble_time_(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}
static void burble_enter_(void) {}
static void burble_leave_(void) {}
static void burble_close_socket_(burble_socket_ s) { close(s); }
static bool burble_unblock_(burble_socket_ s) { return fcntl(s, F_SETFD, FD_CLOEXEC) == 0 && fcntl(s, F_SETFL, O_NONBLOCK) == 0; }
#endif

static burble_socket_ burble_open_socket_(const char *address) {
  const char *colon = strrchr(address, ':'), *port = colon ? colon + 1 : address;
  char host[256] = "127.0.0.1", *end;
  long number = strtol(port, &end, 10);
  struct addrinfo hints, *found;
  burble_socket_ s;
  if (*end || number < 1 || number > 65535) return BURBLE_NO_SOCKET_;
  if (colon && colon > address) {
    int bracket = address[0] == '[' && colon[-1] == ']';
    snprintf(host, sizeof host, "%.*s", (int)(colon - address) - 2 * bracket, address + bracket);
  }
  memset(&hints, 0, sizeof hints);
  hints.ai_socktype = SOCK_DGRAM;
  if (getaddrinfo(host, port, &hints, &found) != 0) return BURBLE_NO_SOCKET_;
  s = socket(found->ai_family, SOCK_DGRAM, 0);
  if (s != BURBLE_NO_SOCKET_ && (!burble_unblock_(s) || connect(s, found->ai_addr, (burble_length_)found->ai_addrlen) != 0)) {
    burble_close_socket_(s);
    s = BURBLE_NO_SOCKET_;
  }
  freeaddrinfo(found);
  return s;
}

/* ---- State. When memory is out, a message is lost and the game goes on. ---- */

enum {
  BURBLE_PACKET_BYTES_ = 1300, /* of messages in a packet, which then fits an Ethernet frame */
  BURBLE_MESSAGE_BYTES_ = 8000,
  BURBLE_DATAGRAM_BYTES_ = 8192,
  BURBLE_BUNDLE_BYTES_ = 16,
  BURBLE_BACKLOG_ = 4096, /* packets that the daemon has not confirmed */
  BURBLE_PACKETS_AN_UPDATE_ = 1024,
  BURBLE_MAX_READ_ = 128 /* arguments of a message from the daemon */
};

/* In seconds. */
static const double burble_first_wait_ = 1, burble_timeout_ = 3, burble_hello_interval_ = 0.1, burble_sync_interval_ = 0.01,
                    burble_longest_frame_ = 0.25;

typedef struct {
  char *name, *text;
  double number;
} burble_param_;

typedef struct {
  bool known, paused;
  int64_t frame;
  double heard, beats, tempo;
  int beats_per_bar, beat_unit;
  char section[128];
} burble_piece_;

typedef struct {
  burble_instance number;
  bool reserved;
  char *name;        /* the event, or the reserved ID */
  const char *pause; /* the last of "pause" and "resume", or NULL */
  burble_param_ *params;
  size_t param_count;
  burble_piece_ *piece;
} burble_record_;

typedef struct {
  char *body;
  size_t size;
  bool more;
} burble_packet_;

/* A message that is being put together. Counts past the end mean that it is too long. */
typedef struct {
  const char *verb;
  char tags[1024], data[BURBLE_MESSAGE_BYTES_];
  size_t tag_count, size;
} burble_draft_;

typedef struct {
  const char *type;
  burble_value values[BURBLE_MAX_READ_];
  size_t count, taken;
} burble_message_;

struct burble_client {
  burble_socket_ socket;
  char name[257], token[257];
  double lease, origin, updated, spoke, silence;
  bool connected, waiting, refused; /* it waits, at first, with its messages held for the daemon */
  double attempt, key, forecast;
  uint32_t confirmed, sent, sealed, received;
  burble_packet_ packets[BURBLE_BACKLOG_];
  char open[BURBLE_MESSAGE_BYTES_];
  size_t open_size;
  burble_draft_ draft;

  burble_instance count;
  burble_record_ *records; /* in the order of their numbers */
  size_t record_count, record_room;
  burble_piece_ leader;
  char **cues; /* the tags of those that wait */
  size_t cue_count, cue_room;

  burble_notification *notes[2]; /* those that are gathered, and those that the game has */
  size_t note_count[2], note_room[2];
};

static char *burble_copy_(const char *text) {
  size_t size = strlen(text) + 1;
  char *copy = (char *)malloc(size);
  if (copy) memcpy(copy, text, size);
  return copy;
}

/* Returns an array with room for one more than count, or NULL. */
static void *burble_grow_(void *array, size_t count, size_t *room, size_t size) {
  void *grown;
  if (count < *room) return array;
  grown = realloc(array, (count * 2 + 8) * size);
  if (grown) *room = count * 2 + 8;
  return grown;
}

static burble_record_ *burble_find_(burble_client *c, burble_instance number) {
  size_t low = 0, high = c->record_count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (c->records[middle].number < number) low = middle + 1;
    else high = middle;
  }
  return low < c->record_count && c->records[low].number == number ? &c->records[low] : NULL;
}

static burble_instance burble_instance_of_(const burble_client *c, const char *id) {
  char *end;
  unsigned long number = strtoul(id, &end, 10);
  size_t i;
  if (!*end) return number <= c->count ? (burble_instance)number : 0;
  for (i = 0; i < c->record_count; i++) {
    if (c->records[i].reserved && !strcmp(c->records[i].name, id)) return c->records[i].number;
  }
  return 0;
}

static burble_record_ *burble_add_record_(burble_client *c, const char *name, bool reserved) {
  burble_record_ *r = (burble_record_ *)burble_grow_(c->records, c->record_count, &c->record_room, sizeof *r);
  if (!r) return NULL;
  c->records = r;
  r += c->record_count;
  memset(r, 0, sizeof *r);
  r->name = burble_copy_(name);
  if (!r->name) return NULL;
  r->number = ++c->count;
  r->reserved = reserved;
  c->record_count++;
  return r;
}

static void burble_forget_(burble_client *c, burble_record_ *r) {
  size_t i;
  for (i = 0; i < r->param_count; i++) {
    free(r->params[i].name);
    free(r->params[i].text);
  }
  free(r->params);
  free(r->piece);
  free(r->name);
  memmove(r, r + 1, (--c->record_count - (size_t)(r - c->records)) * sizeof *r);
}

static void burble_remember_(burble_record_ *r, burble_value value) {
  burble_param_ *p;
  size_t i = 0;
  if (!value.name) return;
  while (i < r->param_count && strcmp(r->params[i].name, value.name)) i++;
  if (i == r->param_count) {
    p = (burble_param_ *)realloc(r->params, (i + 1) * sizeof *p);
    if (!p) return;
    r->params = p;
    p[i].text = NULL;
    p[i].name = burble_copy_(value.name);
    if (!p[i].name) return;
    r->param_count++;
  }
  p = &r->params[i];
  free(p->text);
  p->text = value.text ? burble_copy_(value.text) : NULL;
  p->number = value.number;
}

/* ---- Open Sound Control ---- */

static size_t burble_padded_(size_t length) { return length + 4 - length % 4; }

static size_t burble_put_text_(char *to, const char *text, size_t length) {
  memset(to + length - length % 4, 0, 4);
  memcpy(to, text, length);
  return burble_padded_(length);
}

static void burble_put_bits_(char *to, uint64_t bits, size_t size) {
  for (; size > 0; bits >>= 8) to[--size] = (char)(bits & 0xff);
}

static void burble_begin_(burble_client *c, const char *verb) {
  c->draft.verb = verb;
  c->draft.tags[0] = ',';
  c->draft.tag_count = 1;
  c->draft.size = 0;
}

/* Returns where an argument's bytes go, or NULL if they do not fit. */
static char *burble_reserve_(burble_draft_ *d, char tag, size_t size) {
  d->size += size;
  if (++d->tag_count > sizeof d->tags || d->size > sizeof d->data) return NULL;
  d->tags[d->tag_count - 1] = tag;
  return d->data + d->size - size;
}

static void burble_add_text_(burble_client *c, const char *text) {
  size_t length = text ? strlen(text) : 0;
  char *to = burble_reserve_(&c->draft, 's', burble_padded_(length));
  if (to) burble_put_text_(to, text ? text : "", length);
}

static void burble_add_number_(burble_client *c, double number) {
  char *to = burble_reserve_(&c->draft, 'd', 8);
  uint64_t bits;
  memcpy(&bits, &number, 8);
  if (to) burble_put_bits_(to, bits, 8);
}

static void burble_add_values_(burble_client *c, const burble_value *values, size_t count, bool named) {
  size_t i;
  for (i = 0; i < count; i++) {
    if (named) burble_add_text_(c, values[i].name);
    if (values[i].text) burble_add_text_(c, values[i].text);
    else burble_add_number_(c, values[i].number);
  }
}

static void burble_add_id_(burble_client *c, const burble_record_ *r) {
  if (r->reserved) burble_add_text_(c, r->name);
  else burble_add_number_(c, r->number);
}

/* The size of the draft as an element of a bundle. */
static size_t burble_draft_size_(const burble_draft_ *d) {
  return 4 + burble_padded_(8 + strlen(d->verb)) + burble_padded_(d->tag_count) + d->size;
}

static size_t burble_put_draft_(char *to, const burble_draft_ *d) {
  size_t size = burble_draft_size_(d), at = 12;
  burble_put_bits_(to, size - 4, 4);
  memcpy(to + 4, "/burble/", 8);
  at += burble_put_text_(to + at, d->verb, strlen(d->verb));
  at += burble_put_text_(to + at, d->tags, d->tag_count);
  memcpy(to + at, d->data, d->size);
  return size;
}

static const char *burble_read_text_(const char *packet, size_t size, size_t *at) {
  const char *text = packet + *at, *end = (const char *)memchr(text, 0, size - *at);
  if (!end || burble_padded_((size_t)(end - text)) > size - *at) return NULL;
  *at += burble_padded_((size_t)(end - text));
  return text;
}

static double burble_read_number_(const char *from, char tag, size_t size) {
  uint64_t bits = 0;
  uint32_t low;
  float single;
  double number;
  size_t i;
  for (i = 0; i < size; i++) bits = bits << 8 | (unsigned char)from[i];
  low = (uint32_t)bits;
  memcpy(&single, &low, 4);
  memcpy(&number, &bits, 8);
  return tag == 'd' ? number : tag == 'f' ? (double)single : tag == 'i' ? (double)(int32_t)low : (double)(int64_t)bits;
}

/* Reads the message at the start of some bytes. Returns its size, or 0 if it is malformed. */
static size_t burble_decode_(const char *packet, size_t size, burble_message_ *m) {
  size_t at = 0;
  const char *address = burble_read_text_(packet, size, &at), *tags = burble_read_text_(packet, size, &at);
  if (!address || !tags || *tags != ',' || strncmp(address, "/burble/", 8)) return 0;
  m->type = address + 8;
  m->count = m->taken = 0;
  while (*++tags) {
    burble_value value = {NULL, NULL, 0};
    if (*tags == 's') {
      value.text = burble_read_text_(packet, size, &at);
      if (!value.text) return 0;
    } else {
      size_t width = strchr("if", *tags) ? 4 : 8;
      if (!strchr("ifhd", *tags) || width > size - at) return 0;
      value.number = burble_read_number_(packet + at, *tags, width);
      at += width;
    }
    if (m->count < BURBLE_MAX_READ_) m->values[m->count++] = value;
  }
  return at;
}

static const char *burble_next_text_(burble_message_ *m) {
  const char *text = m->taken < m->count ? m->values[m->taken++].text : NULL;
  return text ? text : "";
}

static double burble_next_number_(burble_message_ *m) { return m->taken < m->count ? m->values[m->taken++].number : 0; }

static int64_t burble_next_whole_(burble_message_ *m) {
  double number = burble_next_number_(m);
  return number > -9e18 && number < 9e18 ? (int64_t)number : 0;
}

/* ---- Notifications ---- */

static bool burble_is_(const burble_message_ *m, const char *type) { return !strcmp(m->type, type); }

static burble_notification burble_blank_(const char *type) {
  burble_notification n;
  memset(&n, 0, sizeof n);
  n.type = type;
  n.id = n.event = n.name = n.reason = n.message = n.tag = n.verb = n.command = n.section = "";
  return n;
}

static burble_notification burble_name_fields_(const burble_client *c, burble_message_ *m) {
  burble_notification n = burble_blank_(m->type);
  bool musical = burble_is_(m, "beat") || burble_is_(m, "section");
  bool timed = burble_is_(m, "dropped") || burble_is_(m, "scheduled");
  if (burble_is_(m, "error")) n.message = burble_next_text_(m);
  n.id = burble_next_text_(m);
  n.frame = burble_next_whole_(m);
  n.heard = burble_next_number_(m);
  n.event = burble_next_text_(m);
  n.child = burble_next_whole_(m) != 0;
  if (burble_is_(m, "ended") || burble_is_(m, "dropped")) n.reason = burble_next_text_(m);
  if (burble_is_(m, "output")) {
    n.reason = burble_next_text_(m);
    n.message = burble_next_text_(m);
  }
  if (burble_is_(m, "emit") || burble_is_(m, "section")) n.name = burble_next_text_(m);
  if (musical || burble_is_(m, "position/piece")) {
    n.bar = (int)burble_next_whole_(m);
    n.beat = (int)burble_next_whole_(m);
    n.section = burble_next_text_(m);
    n.section_bar = (int)burble_next_whole_(m);
    n.tempo = burble_next_number_(m);
    n.beats_per_bar = (int)burble_next_whole_(m);
    n.beat_unit = (int)burble_next_whole_(m);
    n.piece = burble_next_whole_(m);
    n.foreign = burble_next_whole_(m) != 0;
  }
  if (timed || burble_is_(m, "cue")) {
    n.tag = burble_next_text_(m);
    n.ticket = burble_next_whole_(m);
  }
  if (timed) {
    n.verb = burble_next_text_(m);
    n.command = burble_next_text_(m);
  }
  if (musical || burble_is_(m, "scheduled")) {
    n.forecast = burble_next_whole_(m) != 0;
    n.withdrawn = burble_next_whole_(m) != 0;
    n.due = burble_next_whole_(m);
  }
  n.instance = n.foreign ? 0 : burble_instance_of_(c, n.id);
  return n;
}

/* A notification owns the block that starts at its args. */
static void burble_notify_(burble_client *c, burble_notification n) {
  burble_notification *notes = (burble_notification *)burble_grow_(c->notes[0], c->note_count[0], &c->note_room[0], sizeof n);
  if (notes) (c->notes[0] = notes)[c->note_count[0]++] = n;
  else free((void *)(uintptr_t)n.args);
}

static void burble_complain_(burble_client *c, const char *message) {
  burble_notification n = burble_blank_("error");
  n.message = message;
  burble_notify_(c, n);
}

static void burble_drop_cues_(burble_client *c) {
  size_t i;
  for (i = 0; i < c->cue_count; i++) {
    burble_notification n = burble_blank_("dropped");
    n.reason = "disconnected", n.verb = "cue", n.tag = c->cues[i];
    n.args = (const burble_value *)(const void *)n.tag;
    burble_notify_(c, n);
  }
  c->cue_count = 0;
}

static void burble_settle_cue_(burble_client *c, const char *tag) {
  size_t i = 0;
  while (i < c->cue_count && strcmp(c->cues[i], tag)) i++;
  if (i == c->cue_count) return;
  free(c->cues[i]);
  memmove(c->cues + i, c->cues + i + 1, (--c->cue_count - i) * sizeof *c->cues);
}

/* Frees what the game has had, and gives it what has been gathered. */
static void burble_hand_over_(burble_client *c) {
  burble_notification *old = c->notes[1];
  size_t i, room = c->note_room[1];
  for (i = 0; i < c->note_count[1]; i++) free((void *)(uintptr_t)old[i].args);
  c->notes[1] = c->notes[0], c->note_count[1] = c->note_count[0], c->note_room[1] = c->note_room[0];
  c->notes[0] = old, c->note_count[0] = 0, c->note_room[0] = room;
}

/* Takes a message that has been decoded, with the bytes that it points into. */
static void burble_take_note_(burble_client *c, burble_message_ *m, const char *bytes, size_t size) {
  burble_value *args = (burble_value *)malloc(m->count * sizeof *args + size);
  burble_notification n;
  burble_record_ *r;
  if (!args) return;
  burble_decode_((const char *)memcpy(args + m->count, bytes, size), size, m);
  n = burble_name_fields_(c, m);
  n.arg_count = m->count - m->taken;
  n.args = (const burble_value *)memcpy(args, m->values + m->taken, n.arg_count * sizeof *args);
  if (burble_is_(m, "cue") || (burble_is_(m, "dropped") && !strcmp(n.verb, "cue"))) burble_settle_cue_(c, n.tag);
  r = n.child ? NULL : burble_find_(c, n.instance);
  if (r && (burble_is_(m, "ended") || (burble_is_(m, "dropped") && !n.ticket))) {
    burble_forget_(c, r);
  } else if (r && burble_is_(m, "section") && !n.forecast) {
    burble_remember_(r, burble_text("section", n.name));
    burble_remember_(r, burble_number("bar", 0));
  }
  burble_notify_(c, n);
}

static void burble_take_piece_(burble_client *c, burble_message_ *m) {
  burble_notification n = burble_name_fields_(c, m);
  burble_record_ *r = n.child ? NULL : burble_find_(c, n.instance);
  burble_piece_ piece;
  piece.known = n.beats_per_bar > 0;
  piece.frame = n.frame, piece.heard = n.heard, piece.tempo = n.tempo;
  piece.beats_per_bar = n.beats_per_bar, piece.beat_unit = n.beat_unit;
  piece.beats = (double)n.bar * n.beats_per_bar + n.beat + burble_next_number_(m);
  snprintf(piece.section, sizeof piece.section, "%s", n.section);
  burble_next_text_(m); /* the next section */
  burble_next_text_(m); /* the key */
  piece.paused = burble_next_whole_(m) != 0;
  if (burble_next_whole_(m) && (!c->leader.known || piece.frame >= c->leader.frame)) c->leader = piece;
  if (r && !r->piece) r->piece = (burble_piece_ *)calloc(1, sizeof piece);
  if (r && r->piece && (!r->piece->known || piece.frame >= r->piece->frame)) *r->piece = piece;
}

/* ---- The link, which docs/protocols.md calls a reliable session ---- */

/* Gives up the session and all that was on its way. The next hello opens another. */
static void burble_reset_(burble_client *c) {
  size_t i;
  if (c->connected) burble_notify_(c, burble_blank_("disconnected"));
  for (; c->confirmed != c->sealed; c->confirmed++) free(c->packets[c->confirmed % BURBLE_BACKLOG_].body);
  c->connected = c->waiting = c->leader.known = false;
  c->confirmed = c->sent = c->sealed = c->received = 0;
  c->open_size = 0;
  c->attempt++;
  burble_drop_cues_(c);
  for (i = 0; i < c->record_count; i++) {
    if (c->records[i].piece) c->records[i].piece->known = false;
  }
}

static void burble_seal_(burble_client *c, bool more) {
  burble_packet_ packet;
  if (!c->open_size) return;
  packet.body = c->sealed - c->confirmed < BURBLE_BACKLOG_ ? (char *)malloc(c->open_size) : NULL;
  if (!packet.body) {
    burble_reset_(c);
    return;
  }
  memcpy(packet.body, c->open, c->open_size);
  packet.size = c->open_size;
  packet.more = more;
  c->packets[c->sealed++ % BURBLE_BACKLOG_] = packet;
  c->open_size = 0;
}

/* Adds the draft to this frame's batch, if there is or may soon be a daemon. */
static void burble_post_(burble_client *c) {
  size_t size = burble_draft_size_(&c->draft);
  if (size > BURBLE_MESSAGE_BYTES_ || c->draft.tag_count > sizeof c->draft.tags) {
    burble_complain_(c, "a message is too long: the limit is 8000 bytes");
    return;
  }
  if (c->open_size + size > BURBLE_PACKET_BYTES_) burble_seal_(c, true);
  if (c->connected || c->waiting) c->open_size += burble_put_draft_(c->open + c->open_size, &c->draft);
}

/* Sends the draft at once, and after it the messages of a packet, if there is one. */
static void burble_transmit_(burble_client *c, const burble_packet_ *packet) {
  char datagram[BURBLE_DATAGRAM_BYTES_];
  size_t size = BURBLE_BUNDLE_BYTES_;
  memcpy(datagram, "#bundle\0\0\0\0\0\0\0\0\1", size);
  size += burble_put_draft_(datagram + size, &c->draft);
  if (packet) {
    memcpy(datagram + size, packet->body, packet->size);
    size += packet->size;
  }
  if (c->socket != BURBLE_NO_SOCKET_) send(c->socket, datagram, (burble_length_)size, 0);
}

static void burble_transmit_packet_(burble_client *c, uint32_t serial) {
  const burble_packet_ *packet = &c->packets[serial % BURBLE_BACKLOG_];
  if (serial - c->confirmed >= c->sealed - c->confirmed) return;
  burble_begin_(c, "batch");
  burble_add_number_(c, c->key);
  burble_add_number_(c, serial);
  burble_add_number_(c, packet->more);
  burble_transmit_(c, packet);
}

static void burble_flush_(burble_client *c) {
  burble_seal_(c, false);
  while (c->connected && c->sent != c->sealed) burble_transmit_packet_(c, c->sent++);
}

/* Begins a message to an instance, unless it has gone. */
static burble_record_ *burble_address_(burble_client *c, burble_instance instance, const char *verb) {
  burble_record_ *r = burble_find_(c, instance);
  if (r) {
    burble_begin_(c, verb);
    burble_add_id_(c, r);
  }
  return r;
}

static void burble_restore_(burble_client *c) {
  size_t i, j;
  for (i = 0; i < c->record_count; i++) {
    const burble_record_ *r = &c->records[i];
    burble_address_(c, r->number, "restore");
    burble_add_text_(c, r->reserved ? "" : r->name);
    for (j = 0; j < r->param_count; j++) {
      burble_value value = {r->params[j].name, r->params[j].text, r->params[j].number};
      burble_add_values_(c, &value, 1, true);
    }
    burble_post_(c);
    if (r->pause && burble_address_(c, r->number, r->pause)) burble_post_(c);
  }
  if (c->forecast > 0) burble_forecast(c, c->forecast);
}

static void burble_take_greeting_(burble_client *c, burble_message_ *m, const char *packet, size_t size) {
  if (burble_is_(m, "hello/reply") && m->count >= 4 && m->values[3].number == c->attempt) {
    bool held = c->waiting;
    c->key = m->values[2].number;
    c->connected = true, c->waiting = false, c->silence = 0;
    burble_notify_(c, burble_blank_("connected"));
    if (!held) burble_restore_(c);
  } else if (burble_is_(m, "error") && !c->refused) { /* of the hello, which is said again and again */
    c->refused = true;
    burble_take_note_(c, m, packet, size);
  }
}

static void burble_take_packet_(burble_client *c, const char *packet, size_t size) {
  burble_message_ m;
  size_t at = packet[0] == '#' ? BURBLE_BUNDLE_BYTES_ + 4 : 0, length = at < size ? burble_decode_(packet + at, size - at, &m) : 0;
  if (!length) return;
  if (!c->connected) {
    burble_take_greeting_(c, &m, packet + at, length);
  } else if (burble_is_(&m, "closed") && m.count >= 2 && m.values[1].number == c->key) {
    burble_reset_(c);
  } else if (burble_is_(&m, "sync/reply") && burble_next_number_(&m) == c->key) {
    int64_t next = burble_next_whole_(&m);
    c->silence = 0;
    for (; c->confirmed < next && c->confirmed != c->sent; c->confirmed++) free(c->packets[c->confirmed % BURBLE_BACKLOG_].body);
    while (m.taken < m.count) burble_transmit_packet_(c, (uint32_t)burble_next_whole_(&m));
  } else if (burble_is_(&m, "notes") && burble_next_number_(&m) == c->key) {
    uint32_t number = (uint32_t)burble_next_whole_(&m);
    for (at += length + 4; at < size && (length = burble_decode_(packet + at, size - at, &m)) != 0; at += length + 4) {
      if (number++ != c->received) continue;
      c->received++;
      burble_take_note_(c, &m, packet + at, length);
    }
  } else if (burble_is_(&m, "position/piece")) {
    burble_take_piece_(c, &m);
  } else if (burble_is_(&m, "position/done") && m.count >= 2 && m.values[1].number == 0) {
    c->leader.known = false;
  }
}

static void burble_speak_(burble_client *c) {
  c->spoke = burble_now(c);
  if (c->connected) {
    burble_begin_(c, "sync");
    burble_add_number_(c, c->key);
    burble_add_number_(c, c->spoke);
    burble_add_number_(c, c->sent);
    burble_add_number_(c, c->received);
  } else {
    burble_value options[3];
    options[0] = burble_text("token", c->token);
    options[1] = burble_number("reliable", c->attempt);
    options[2] = burble_number("clock", c->spoke);
    burble_begin_(c, "hello");
    burble_add_text_(c, c->name);
    burble_add_number_(c, c->lease);
    burble_add_values_(c, options, 3, true);
  }
  burble_transmit_(c, NULL);
}

/* ---- The client ---- */

burble_client *burble_connect(const burble_options *options) {
  burble_client *c = (burble_client *)calloc(1, sizeof *c);
  const char *address = getenv("BURBLE_OSC"), *token = getenv("BURBLE_TOKEN");
  if (!c) return NULL;
  if (!address || !*address) address = options && options->address ? options->address : "7770";
  if (!token || !*token) token = options && options->token ? options->token : "";
  snprintf(c->token, sizeof c->token, "%s", token);
  snprintf(c->name, sizeof c->name, "%s", options && options->name ? options->name : "game");
  c->lease = options && options->lease > 0 ? options->lease : 5;
  c->origin = burble_time_();
  c->attempt = (double)((uint64_t)(c->origin * 1000) % (1u << 30) + 1);
  c->spoke = -burble_hello_interval_;
  c->waiting = true;
  burble_enter_();
  c->socket = burble_open_socket_(address);
  if (c->socket == BURBLE_NO_SOCKET_) burble_complain_(c, "cannot use the address; write HOST:PORT or PORT");
  return c;
}

void burble_close(burble_client *c) {
  int i;
  if (!c) return;
  burble_flush_(c);
  burble_begin_(c, "bye");
  burble_add_number_(c, c->key);
  for (i = 0; i < 3; i++) burble_transmit_(c, NULL); /* if all are lost, the lease does it */
  burble_reset_(c);
  while (c->record_count) burble_forget_(c, &c->records[c->record_count - 1]);
  burble_hand_over_(c);
  burble_hand_over_(c);
  if (c->socket != BURBLE_NO_SOCKET_) burble_close_socket_(c->socket);
  burble_leave_();
  free(c->notes[0]);
  free(c->notes[1]);
  free(c->records);
  free(c->cues);
  free(c);
}

size_t burble_update(burble_client *c, const burble_notification **notifications) {
  double now = burble_now(c), frame = now - c->updated;
  int i;
  c->silence += frame < burble_longest_frame_ ? frame : burble_longest_frame_;
  c->updated = now;
  for (i = 0; i < BURBLE_PACKETS_AN_UPDATE_ && c->socket != BURBLE_NO_SOCKET_; i++) {
    char packet[BURBLE_DATAGRAM_BYTES_];
    long size = (long)recv(c->socket, packet, BURBLE_DATAGRAM_BYTES_, 0);
    if (size <= 0) break;
    burble_take_packet_(c, packet, (size_t)size);
  }
  if (c->connected ? c->silence > burble_timeout_ : c->waiting && c->silence > burble_first_wait_) burble_reset_(c);

  burble_flush_(c);
  if (now - c->spoke >= (c->connected ? burble_sync_interval_ : burble_hello_interval_)) burble_speak_(c);
  burble_hand_over_(c);
  if (notifications) *notifications = c->notes[1];
  return c->note_count[1];
}

bool burble_connected(const burble_client *c) { return c->connected; }

double burble_now(const burble_client *c) { return burble_time_() - c->origin; }

bool burble_clock(burble_client *c, burble_instance instance, burble_position *position) {
  const burble_record_ *r = burble_find_(c, instance);
  const burble_piece_ *piece = !instance ? &c->leader : r ? r->piece : NULL;
  double beats;
  if (!piece || !piece->known) return false;
  beats = piece->beats + (piece->paused ? 0 : (burble_now(c) - piece->heard) * piece->tempo * piece->beat_unit / 240);
  if (!(beats > 0 && beats < 2e9)) beats = 0;
  position->bar = (int)beats / piece->beats_per_bar;
  position->beat = (int)beats % piece->beats_per_bar;
  position->phase = beats - (int)beats;
  position->tempo = piece->tempo;
  position->beats_per_bar = piece->beats_per_bar;
  position->section = piece->section;
  position->paused = piece->paused;
  return true;
}

burble_value burble_number(const char *name, double number) {
  burble_value value = {name, NULL, number};
  return value;
}

burble_value burble_text(const char *name, const char *text) {
  burble_value value = {name, text ? text : "", 0};
  return value;
}

/* Begins a message, which waits for the music unless when is NULL. */
static void burble_begin_at_(burble_client *c, const char *when, const char *verb) {
  burble_begin_(c, when ? "at" : verb);
  if (when) {
    burble_add_text_(c, when);
    burble_add_text_(c, verb);
  }
}

static void burble_say_(burble_client *c, const char *when, const char *verb, const char *text, const burble_value *params, size_t count) {
  burble_begin_at_(c, when, verb);
  burble_add_text_(c, text);
  burble_add_values_(c, params, count, true);
  burble_post_(c);
}

burble_instance burble_start(burble_client *c, const char *event, const burble_value *params, size_t count) {
  burble_record_ *r = burble_add_record_(c, event ? event : "", false);
  size_t i;
  if (!r) return 0;
  for (i = 0; i < count; i++) burble_remember_(r, params[i]);
  burble_address_(c, r->number, "start");
  burble_add_text_(c, event);
  burble_add_values_(c, params, count, true);
  burble_post_(c);
  return r->number;
}

void burble_play(burble_client *c, const char *event, const burble_value *params, size_t count) {
  burble_say_(c, NULL, "play", event, params, count);
}

void burble_play_at(burble_client *c, const char *when, const char *event, const burble_value *params, size_t count) {
  burble_say_(c, when, "play", event, params, count);
}

void burble_cue(burble_client *c, const char *when, const char *tag) {
  char **cues = (char **)burble_grow_(c->cues, c->cue_count, &c->cue_room, sizeof *cues);
  if (!cues) return;
  c->cues = cues;
  burble_say_(c, when, "cue", tag, NULL, 0);
  cues[c->cue_count] = burble_copy_(tag ? tag : "");
  if (cues[c->cue_count]) c->cue_count++;
  if (!c->connected && !c->waiting) burble_drop_cues_(c);
}

void burble_cancel(burble_client *c, const char *tag) { burble_say_(c, NULL, "cancel", tag, NULL, 0); }

void burble_line(burble_client *c, const char *text) { burble_say_(c, NULL, "line", text, NULL, 0); }

void burble_forecast(burble_client *c, double seconds) {
  c->forecast = seconds;
  burble_begin_(c, "forecast");
  burble_add_number_(c, seconds);
  burble_post_(c);
}

static burble_instance burble_reserved_(burble_client *c, const char *prefix, const char *name) {
  char id[300];
  const burble_record_ *r;
  snprintf(id, sizeof id, "%s%s", prefix, name ? name : "");
  r = burble_find_(c, burble_instance_of_(c, id));
  if (!r) r = burble_add_record_(c, id, true);
  return r ? r->number : 0;
}

burble_instance burble_listener(burble_client *c) { return burble_reserved_(c, "listener", ""); }

burble_instance burble_global(burble_client *c) { return burble_reserved_(c, "global", ""); }

burble_instance burble_bus(burble_client *c, const char *name) { return burble_reserved_(c, "bus.", name); }

burble_instance burble_snapshot(burble_client *c, const char *name) { return burble_reserved_(c, "snapshot.", name); }

/* ---- Instances ---- */

bool burble_alive(burble_client *c, burble_instance instance) { return burble_find_(c, instance) != NULL; }

static void burble_assign_(burble_client *c, burble_instance instance, burble_value value) {
  burble_record_ *r = burble_address_(c, instance, "set");
  if (!r) return;
  burble_add_values_(c, &value, 1, true);
  burble_post_(c);
  burble_remember_(r, value);
}

void burble_set(burble_client *c, burble_instance instance, const char *name, double number) {
  burble_assign_(c, instance, burble_number(name, number));
}

void burble_set_text(burble_client *c, burble_instance instance, const char *name, const char *text) {
  burble_assign_(c, instance, burble_text(name, text));
}

void burble_move(burble_client *c, burble_instance instance, double x, double y, double z) {
  burble_value position[3] = {{"x", NULL, x}, {"y", NULL, y}, {"z", NULL, z}};
  burble_record_ *r = burble_address_(c, instance, "move");
  int i;
  if (!r) return;
  burble_add_values_(c, position, 3, false);
  burble_post_(c);
  for (i = 0; i < 3; i++) burble_remember_(r, position[i]);
}

void burble_send_at(burble_client *c, burble_instance instance, const char *when, const char *command, const burble_value *args,
                    size_t count) {
  const burble_record_ *r = burble_find_(c, instance);
  if (!r) return;
  burble_begin_at_(c, when, "send");
  burble_add_id_(c, r);
  burble_add_text_(c, command);
  burble_add_values_(c, args, count, false);
  burble_post_(c);
}

void burble_send(burble_client *c, burble_instance instance, const char *command, const burble_value *args, size_t count) {
  burble_send_at(c, instance, NULL, command, args, count);
}

static void burble_set_pause_(burble_client *c, burble_instance instance, const char *verb) {
  burble_record_ *r = burble_address_(c, instance, verb);
  if (!r) return;
  burble_post_(c);
  r->pause = verb;
}

void burble_pause(burble_client *c, burble_instance instance) { burble_set_pause_(c, instance, "pause"); }

void burble_resume(burble_client *c, burble_instance instance) { burble_set_pause_(c, instance, "resume"); }

static void burble_end_(burble_client *c, burble_instance instance, bool now) {
  burble_record_ *r = burble_address_(c, instance, "stop");
  if (!r) return;
  if (now) burble_add_text_(c, "now");
  burble_post_(c);
  if (!r->reserved) burble_forget_(c, r);
}

void burble_stop(burble_client *c, burble_instance instance) { burble_end_(c, instance, false); }

void burble_stop_now(burble_client *c, burble_instance instance) { burble_end_(c, instance, true); }

#endif /* BURBLE_IMPLEMENTATION */
