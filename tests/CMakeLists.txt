# One test program for each folder that holds *_test.cpp files: tests/io/toml becomes test-io-toml.
find_package(Catch2 REQUIRED)
set(Boost_USE_STATIC_LIBS ON)
find_package(Boost REQUIRED CONFIG COMPONENTS context)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test-support STATIC ${support_sources})
target_include_directories(test-support PUBLIC .)
target_compile_definitions(test-support INTERFACE FF_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(test-support PUBLIC fieldfare Catch2::Catch2WithMain nlohmann_json::nlohmann_json Boost::context)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
add_custom_target(tests)
foreach(source IN LISTS test_sources)
  get_filename_component(folder ${source} DIRECTORY)
  string(REPLACE "/" "-" name test-${folder})
  if(NOT TARGET ${name})
    add_executable(${name} EXCLUDE_FROM_ALL)
    target_link_libraries(${name} PRIVATE test-support)
    target_compile_options(${name} PRIVATE -O1) # Assertions are slow to optimise and gain nothing from it.
    add_dependencies(tests ${name})
    add_test(NAME ${name} COMMAND ${name})
  endif()
  target_sources(${name} PRIVATE ${source})
endforeach()

add_dependencies(test-cli fieldfare-cli)
target_compile_definitions(test-cli PRIVATE FF_PROGRAM="$<TARGET_FILE:fieldfare-cli>")
