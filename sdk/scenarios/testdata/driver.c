/* Runs the commands of driver_test.go on the C SDK. It compiles as C99 and as C++. */
#define BURBLE_IMPLEMENTATION
#include "burble.h"

static burble_client *audio;
static burble_instance instances[256];
static int instance_count;

static const char *flag(bool set) { return set ? "true" : "false"; }

static burble_value value_of(const char *name, const char *word) {
  char *end;
  double number = strtod(word, &end);
  return *end ? burble_text(name, word) : burble_number(name, number);
}

static void update(void) {
  const burble_notification *notes;
  size_t count = burble_update(audio, &notes);
  for (size_t i = 0; i < count; i++) {
    const burble_notification *n = &notes[i];
    int number = instance_count;
    while (number > 0 && instances[number] != n->instance) number--;
    printf("%s\t%d\t%f\t%s\t%s\t%s\t%s\t%s", n->type, number, n->heard - burble_now(audio), flag(n->forecast), n->name, n->reason,
           n->tag, n->message);
    for (size_t j = 0; j < n->arg_count; j++) {
      if (n->args[j].text) printf("\t%s", n->args[j].text);
      else printf("\t%g", n->args[j].number);
    }
    puts("");
  }
}

static void run(const char **w, size_t count) {
  burble_instance instance = instances[atoi(w[1]) & 255];
  burble_value param = value_of(w[2], w[3]), timed = value_of(w[3], w[4]), arg = value_of(NULL, w[count - 1]);
  burble_position c;
#define ON(verb) else if (!strcmp(w[0], verb))
  if (!strcmp(w[0], "update")) update();
  ON("start") instances[++instance_count] = burble_start(audio, w[1], &param, count > 2);
  ON("listener") instances[++instance_count] = burble_listener(audio);
  ON("bus") instances[++instance_count] = burble_bus(audio, w[1]);
  ON("play") burble_play(audio, w[1], &param, count > 2);
  ON("play_at") burble_play_at(audio, w[1], w[2], &timed, count > 3);
  ON("cue") burble_cue(audio, w[1], w[2]);
  ON("cancel") burble_cancel(audio, w[1]);
  ON("forecast") burble_forecast(audio, atof(w[1]));
  ON("line") burble_line(audio, w[1]);
  ON("set") burble_set(audio, instance, w[2], atof(w[3]));
  ON("move") burble_move(audio, instance, atof(w[2]), atof(w[3]), atof(w[4]));
  ON("send") burble_send(audio, instance, w[2], &arg, count > 3);
  ON("send_at") burble_send_at(audio, instance, w[2], w[3], &arg, count > 4);
  ON("pause") burble_pause(audio, instance);
  ON("resume") burble_resume(audio, instance);
  ON("stop") burble_stop(audio, instance);
  ON("stop_now") burble_stop_now(audio, instance);
  ON("alive") puts(flag(burble_alive(audio, instance)));
  ON("connected") puts(flag(burble_connected(audio)));
  ON("clock") {
    if (!burble_clock(audio, instance, &c)) return;
    printf("%d\t%d\t%f\t%g\t%d\t%s\t%s\n", c.bar, c.beat, c.phase, c.tempo, c.beats_per_bar, c.section, flag(c.paused));
  }
  else abort();
}

int main(void) {
  static char line[1 << 15];
  const burble_options options = {NULL, "scenario", 60, NULL};
  audio = burble_connect(&options);
  while (fgets(line, sizeof line, stdin)) {
    const char *words[5] = {"", "", "", "", ""};
    size_t count = 0;
    for (const char *word = strtok(line, "\t\n"); word && count < 5; word = strtok(NULL, "\t\n")) words[count++] = word;
    if (count > 0) run(words, count);
    puts(".");
    fflush(stdout);
  }
  burble_close(audio);
  return 0;
}
