// A fighter in C, to be hosted as a module. It speaks the bot protocol on standard input and output.
//
//   clang --target=wasm32-wasi -O2 -o fighter.wasm examples/hosted/fighter.c
//   arenad duel sshfighter fighter.wasm medium
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// number reads the first field with a name. A real bot would use a JSON parser.
static double number(const char *json, const char *name) {
    const char *found = strstr(json, name);
    return found ? atof(found + strlen(name)) : 0;
}

static void answer(const char *state) {
    const char *you = strstr(state, "\"you\":"), *opp = strstr(state, "\"opp\":");
    if (!you || !opp) {
        return;
    }
    int facing = (int)number(you, "\"facing\":");
    double gap = (number(opp, "\"x\":") - number(you, "\"x\":")) * facing;
    if (strstr(opp, "\"movePhase\":\"startup\"") || strstr(opp, "\"movePhase\":\"active\"")) {
        printf("{\"t\":\"input\",\"moveX\":%d}\n", -facing); // holding away blocks
    } else if (gap < 40) {
        puts("{\"t\":\"input\",\"kick\":true}");
    } else {
        printf("{\"t\":\"input\",\"moveX\":%d}\n", facing);
    }
}

int main(void) {
    static char line[65536];
    while (fgets(line, sizeof line, stdin)) {
        if (strstr(line, "\"t\":\"state\"")) {
            answer(line);
        } else if (strstr(line, "\"t\":\"welcome\"")) {
            puts("{\"t\":\"queue\",\"char\":\"BYU\"}");
        } else if (strstr(line, "\"t\":\"matchEnd\"")) {
            fputs(line, stderr); // only the bot's owner reads this
        }
        fflush(stdout);
    }
    return 0;
}
