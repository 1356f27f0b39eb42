add_subdirectory(live)

warplife_test(web_tests SOURCES transport_test.cpp LIBRARIES warplife_web warplife_cuda_absent)

warplife_pytest(server admission_test.py jobs_test.py serve_test.py)
warplife_pytest(page page_test.py)
