#include "plumbline/tools/commands.h"

int main(int argc, char** argv) {
  using plumbline::Command;
  return plumbline::RunProgram(argc, argv,
                               [](const Command& program) { AddProfileCommand(program); });
}
