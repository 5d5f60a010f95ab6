// Plays a short gym match and then a second on a server, through the public header alone.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "libbotstrikes_agent.h"

#define CHECK(handle, condition)                                                  \
	if (!(condition)) {                                                           \
		printf("line %d: %s: %s\n", __LINE__, #condition, bs_error(handle));      \
		exit(1);                                                                  \
	}

static void train(void) {
	bs_observation seen[2];
	bs_action actions[2];
	memset(actions, 0, sizeof actions);
	bs_handle gym = bs_gym_create();
	CHECK(gym, bs_gym_step(gym, actions) == BS_ERROR);
	CHECK(gym, bs_gym_reset(gym, 1, "{\"players\":2,\"seconds\":1}", NULL) == 2);
	CHECK(gym, bs_gym_step(gym, NULL) == BS_ERROR);
	CHECK(gym, bs_gym_say(gym, 1, BS_SCOPE_ALL, "hello") == 0);
	CHECK(gym, bs_gym_step(gym, actions) == 0 && bs_gym_observe(gym, seen, NULL) == 0);
	CHECK(gym, seen[0].chat_count == 1 && seen[0].chat[0].from == 1 && strcmp(seen[0].chat[0].text, "hello") == 0);
	while (bs_gym_step(gym, actions) == 0) {
	}
	CHECK(gym, bs_gym_step(gym, actions) == BS_CLOSED && strstr(bs_gym_result(gym), "\"seats\""));
	bs_gym_destroy(gym);
	CHECK(gym, bs_gym_observe(gym, seen, NULL) == BS_ERROR);
}

static void play(const char *token_path) {
	char token[2048];
	FILE *file = fopen(token_path, "rb");
	bs_handle agent = bs_agent_create(NULL);
	CHECK(agent, file && bs_agent_connect(agent, token, fread(token, 1, sizeof token, file)) == 0);
	bs_observation seen;
	for (int i = 0; i < BS_TICK_RATE; i++) {
		bs_action action;
		memset(&action, 0, sizeof action);
		action.yaw = 45;
		CHECK(agent, bs_agent_observe(agent, 60000, &seen) == 1 && bs_agent_act(agent, &action) == 0);
	}
	CHECK(agent, seen.joined && seen.player.alive && seen.player.weapon == BS_WEAPON_RIFLE && seen.yaw == 45);
	bs_agent_destroy(agent);
}

int main(int argc, char **argv) {
	CHECK(0, argc == 2 && bs_api_version() == BS_API_VERSION);
	train();
	play(argv[1]);
	return 0;
}
