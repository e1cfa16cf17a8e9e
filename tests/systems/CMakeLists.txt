# These are in Python so that they also run where the downloads do; see run.py.
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
add_test(NAME systems COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/run.py $<TARGET_FILE:rigidvat>)
