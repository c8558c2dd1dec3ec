// Opens an exported folder's page in Chromium, tries each plant in it, and prints what it saw as JSON.
// Usage: node browse.js FOLDER [SCREENSHOT]
import fs from 'node:fs';
import path from 'node:path';
import { chromium } from 'playwright-core';

const [folder, screenshot] = process.argv.slice(2);
const three = path.join(import.meta.dirname, 'node_modules/three');
const { version } = JSON.parse(fs.readFileSync(path.join(three, 'package.json')));

// Runs in the page.
async function tryPlants() {
  const THREE = await import('three');
  const { loadPlant, wind } = await import('./spinney.js');
  const renderer = new THREE.WebGLRenderer({ alpha: true, preserveDrawingBuffer: true });
  const pixels = (source, { width, height } = source) => {
    const context = new OffscreenCanvas(width, height).getContext('2d');
    context.drawImage(source, 0, 0);
    return context.getImageData(0, 0, width, height).data;
  };
  const opaque = (data, least) => data.filter((level, at) => at % 4 === 3 && level >= least).length / (data.length / 4);
  const seen = {};
  for (const file of JSON.parse(document.getElementById('files').textContent)) {
    const plant = (await loadPlant(encodeURIComponent(file))).clone();
    const box = new THREE.Box3().setFromObject(plant.levels[0].object);
    const [size, centre] = [box.getSize(new THREE.Vector3()), box.getCenter(new THREE.Vector3())];
    const scene = new THREE.Scene().add(plant, new THREE.HemisphereLight());
    const draw = (distance, time, speed, side = 128) => {
      Object.assign(wind, { time, speed });
      const camera = new THREE.PerspectiveCamera(THREE.MathUtils.radToDeg(2 * Math.atan(size.length() / 2 / distance)), 1, distance / 10, distance * 10);
      camera.position.copy(centre).z += distance;
      renderer.setSize(side, side);
      renderer.render(scene, camera);
      return { triangles: renderer.info.render.triangles, picture: pixels(renderer.domElement) };
    };
    const near = 1.5 * size.length();
    const changed = (speed) => {
      const [first, second] = [1, 2].map((time) => draw(near, time, speed).picture);
      return first.filter((level, at) => level !== second[at]).length;
    };
    const levels = plant.levels.map((level) => draw(Math.max(near, 1.1 * level.distance), 0, 0));
    // At the size that it has on a screen of 1080 rows and 60 degrees.
    const pops = plant.levels.slice(1).map(({ distance }) => {
      const side = Math.round((935 * size.length()) / distance);
      const [before, after] = [0.9, 1.1].map((share) => opaque(draw(share * distance, 0, 0, side).picture, 128));
      return after / before;
    });
    const ray = new THREE.Raycaster(new THREE.Vector3(0, 1, 50), new THREE.Vector3(0, 0, -1));
    const mipCoverages = [];
    plant.levels[0].object.traverse(({ material }) => {
      const mips = material?.map?.mipmaps.filter((mip) => mip.width >= 16) ?? [];
      mipCoverages.push(...mips.map((mip) => opaque(pixels(mip), 255 * material.alphaTest)));
    });
    seen[file] = {
      height: size.y,
      triangles: levels.map((level) => level.triangles),
      pops,
      changedInWind: changed(undefined),
      changedInCalm: changed(0),
      rayStopsAt: ray.intersectObject(plant.collider)[0]?.point.z ?? null,
      mipCoverages,
    };
  }
  return seen;
}

const browser = await chromium.launch({
  executablePath: process.env.PATH.split(path.delimiter).map((bin) => path.join(bin, 'chromium')).find(fs.existsSync),
  args: ['--use-angle=swiftshader', '--enable-unsafe-swiftshader', '--disable-background-networking'],
  env: { ...process.env, DISPLAY: undefined },
});
try {
  const page = await browser.newPage({ viewport: screenshot ? { width: 1200, height: 700 } : { width: 160, height: 120 } });
  const complaints = [];
  page.setDefaultTimeout(300_000);
  page.on('pageerror', (error) => complaints.push(error.message));
  page.on('console', (line) => /error|warning/.test(line.type()) && !/GPU stall/.test(line.text()) && complaints.push(line.text()));
  // Every request is answered from the disk.
  await page.route('**', (route) => {
    const [own, inThree] = decodeURIComponent(new URL(route.request().url()).pathname).split(`/three@${version}/`);
    return route.fulfill({ path: inThree ? path.join(three, inThree) : path.join(folder, own) });
  });
  await page.goto('http://localhost/index.html');
  await Promise.race([page.getByText('triangles drawn').waitFor(), page.waitForEvent('pageerror')]);
  if (screenshot) await page.screenshot({ path: screenshot });
  // The page's own loop would take all of a software adapter's time.
  await page.evaluate(() => void (window.requestAnimationFrame = () => 0));
  console.log(JSON.stringify({ plants: complaints.length ? {} : await page.evaluate(tryPlants), complaints }));
} finally {
  await browser.close();
}
