/* A stand-in for Zephyr's console. */
#pragma once

#include <stdio.h>

#define printk printf
