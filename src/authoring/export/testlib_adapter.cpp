// Runs the testlib checker or interactor in checker.inc as an ICPC output validator.
//
// The arguments are INPUT ANSWER FEEDBACK_FOLDER [WORTH [OUT_OF]]. A test earns WORTH times the checker's points over
// OUT_OF. The checker ends by calling exit, so its ruling is translated in glibc's on_exit.
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string>
#include <unistd.h>

namespace adapter {
std::string feedback;
double worth = -1, out_of = 0;
int count;
char **words;

[[noreturn]] void accept(double points, double usually_out_of) {
    double share = points / (out_of > 0 ? out_of : usually_out_of);
    if (!(share >= 0 && share <= 1 + 1e-6)) _exit(1);
#ifdef ADAPTER_SCORE_FILE
    if (worth >= 0 && share < 1) {
        std::ofstream(feedback + ADAPTER_SCORE_FILE) << std::to_string(share * worth) << std::endl;
        _exit(42);
    }
#endif
    _exit(share >= 1 ? 42 : 43);
}

void translate(int code, void *) {
    std::fflush(nullptr);
    std::remove((feedback + "output").c_str());
    std::ifstream message(feedback + "judgemessage.txt");
    for (std::string line; std::getline(message, line);) {
        double points;
        if (std::sscanf(line.c_str(), "partially correct (%lf)", &points) == 1 && points == code) accept(points, 100);
        if (std::sscanf(line.c_str(), "points %lf", &points) == 1 && code == 7) accept(points, 1);
    }
    bool is_rejected = code == 1 || code == 2 || code == 4 || code == 8;
    _exit(code == 0 ? 42 : is_rejected ? 43 : 1);
}

// glibc gives a constructor the arguments of main.
__attribute__((constructor(101))) void remember(int given_count, char **given_words) {
    count = given_count, words = given_words;
}

using Main = int (*)(int, char **);

bool run(Main checker) {
    if (count < 4) _exit(1);
    feedback = std::string(words[3]) + "/";
    if (count > 4) worth = std::atof(words[4]);
    if (count > 5) out_of = std::atof(words[5]);
    std::string output = feedback + "output";
#ifndef ADAPTER_IS_INTERACTIVE
    std::ofstream copy(output, std::ios::binary);
    for (int byte = std::getchar(); byte != EOF; byte = std::getchar()) copy.put(byte);
    copy.close();
#endif
    if (!std::freopen((feedback + "judgemessage.txt").c_str(), "w", stderr)) _exit(1);
    on_exit(translate, nullptr);
    char *arguments[] = {words[0], words[1], &output[0], words[2], nullptr};
    std::exit(checker(4, arguments));
}
} // namespace adapter

#include "checker.inc"

// This runs once the checker's own globals are set up. Its main keeps that name, since only main may omit `return 0`.
static const bool adapter_has_run = adapter::run(reinterpret_cast<adapter::Main>(&main));
